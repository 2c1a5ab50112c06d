#ifdef __MINGW32__
#include <pthread.h>
#endif

#include <cltile/view.hpp>
#include <cstdlib>
#include <cstring>
#include <new>

#include "host/core/c_shim.hpp"

namespace cltile::c {
namespace {

#ifdef __MINGW32__

// MinGW frees a thread's variables before it runs their destructors.
pthread_key_t last_error_key() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, std::free);
    return made;
  }();
  return key;
}

const char* last_error() {
  const void* const message = pthread_getspecific(last_error_key());
  return message != nullptr ? static_cast<const char*>(message) : "";
}

cltile_status failed(cltile_status status, const char* message) noexcept {
  std::free(pthread_getspecific(last_error_key()));
  pthread_setspecific(last_error_key(), _strdup(message));
  return status;
}

#else

thread_local std::string last_message;

const char* last_error() { return last_message.c_str(); }

cltile_status failed(cltile_status status, const char* message) noexcept {
  try {
    last_message = message;
  } catch (const std::bad_alloc&) {
    last_message.clear();
  }
  return status;
}

#endif

}  // namespace

cltile_status status_of_current_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return failed(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return failed(CLTILE_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return failed(CLTILE_DEVICE_ERROR, error.what());
  } catch (...) {
    return failed(CLTILE_DEVICE_ERROR, "the driver threw an unknown exception");
  }
}

WaitList wait_list(const cltile_sync* sync) {
  if (sync == nullptr || sync->wait_count == 0) return {};
  return std::span(&required(sync->wait_list, "sync.wait_list"), sync->wait_count);
}

}  // namespace cltile::c

const char* cltile_last_error() { return cltile::c::last_error(); }

cltile_matrix cltile_matrix_view(cl_mem buffer, cltile_type type, cltile_layout layout, size_t rows,
                                 size_t cols) {
  return cltile::View(buffer, static_cast<cltile::Type>(type), static_cast<cltile::Layout>(layout),
                      rows, cols)
      .c_matrix();
}

cltile_vector cltile_vector_view(cl_mem buffer, cltile_type type, size_t size) {
  return {buffer, type, size, 0, 1, 1, size, 0};
}

cltile_matrix cltile_matrix_transposed(cltile_matrix matrix) {
  return cltile::View(matrix).transposed().c_matrix();
}

cltile_matrix cltile_matrix_diagonal(cltile_matrix matrix) {
  return cltile::View(matrix).diagonal().c_matrix();
}

cltile_status cltile_matrix_block(const cltile_matrix* parent, size_t row, size_t col, size_t rows,
                                  size_t cols, cltile_matrix* block) {
  using cltile::c::required;
  return cltile::c::guarded([&] {
    required(block, "block") =
        cltile::View(required(parent, "parent")).block(row, col, rows, cols).c_matrix();
  });
}
