if(LINUX AND TARGET cltile_command)
  # Debian's Python, which has the Selenium that matches its browser.
  cltile_add_test(browser pages NEEDS cltile_command
    COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
endif()
