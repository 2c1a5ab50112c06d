// Expecting an error by its class and its message.
#pragma once

#include <gmock/gmock.h>

#include <cltile/error.hpp>

/// The statement must throw `Class` with `text` in its message.
#define EXPECT_ERROR(statement, Class, text) \
  EXPECT_THAT([&] { statement; }, testing::ThrowsMessage<Class>(testing::HasSubstr(text)))

#define EXPECT_REFUSED(statement, text) EXPECT_ERROR(statement, cltile::InvalidArgument, text)
