// libcurl, loaded on first use. Linking it would load some thirty libraries at every start,
// which takes longer than all the rest of `holdform check`.
#pragma once

// Options are chosen to work in every version from 7.80 on.
#define CURL_DISABLE_DEPRECATION
#include <curl/curl.h>

namespace holdform::net {

/// Converts to a pointer to the function of that name. Throws if libcurl cannot be loaded.
class CurlSymbol {
 public:
  explicit CurlSymbol(const char* name);

  template <typename Function>
  operator Function*() const {
    return reinterpret_cast<Function*>(address_);
  }

 private:
  void* address_;
};

struct Libcurl {
  decltype(&curl_easy_init) easy_init = CurlSymbol("curl_easy_init");
  decltype(&curl_easy_cleanup) easy_cleanup = CurlSymbol("curl_easy_cleanup");
  decltype(&curl_easy_setopt) easy_setopt = CurlSymbol("curl_easy_setopt");
  decltype(&curl_easy_getinfo) easy_getinfo = CurlSymbol("curl_easy_getinfo");
  decltype(&curl_easy_strerror) easy_strerror = CurlSymbol("curl_easy_strerror");
  decltype(&curl_multi_init) multi_init = CurlSymbol("curl_multi_init");
  decltype(&curl_multi_cleanup) multi_cleanup = CurlSymbol("curl_multi_cleanup");
  decltype(&curl_multi_setopt) multi_setopt = CurlSymbol("curl_multi_setopt");
  decltype(&curl_multi_add_handle) multi_add_handle = CurlSymbol("curl_multi_add_handle");
  decltype(&curl_multi_remove_handle) multi_remove_handle = CurlSymbol("curl_multi_remove_handle");
  decltype(&curl_multi_socket_action) multi_socket_action = CurlSymbol("curl_multi_socket_action");
  decltype(&curl_multi_info_read) multi_info_read = CurlSymbol("curl_multi_info_read");
  decltype(&curl_multi_strerror) multi_strerror = CurlSymbol("curl_multi_strerror");
  decltype(&curl_slist_append) slist_append = CurlSymbol("curl_slist_append");
  decltype(&curl_slist_free_all) slist_free_all = CurlSymbol("curl_slist_free_all");
  decltype(&curl_url) url = CurlSymbol("curl_url");
  decltype(&curl_url_cleanup) url_cleanup = CurlSymbol("curl_url_cleanup");
  decltype(&curl_url_set) url_set = CurlSymbol("curl_url_set");
  decltype(&curl_url_get) url_get = CurlSymbol("curl_url_get");
  decltype(&curl_free) free = CurlSymbol("curl_free");
};

[[nodiscard]] const Libcurl& curl();

}  // namespace holdform::net
