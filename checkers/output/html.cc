#include "hone/checkers/output/html.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

namespace hone::cli {
namespace {

constexpr const char* kStyle =
#include <page_style.inc>
    ;
constexpr const char* kCheckScript =
#include <check_script.inc>
    ;
constexpr const char* kSuiteScript =
#include <suite_script.inc>
    ;

}  // namespace

std::string html_page(Page page, const Json& data) {
  return absl::StrCat(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>hone</title><style>)",
                      kStyle, R"(</style></head>
<body><noscript>This page needs JavaScript.</noscript><script id="data" type="application/json">)",
                      absl::StrReplaceAll(dump(data), {{"<", "\\u003c"}}), "</script>\n<script>",
                      page == Page::Check ? kCheckScript : kSuiteScript, "</script></body></html>\n");
}

}  // namespace hone::cli
