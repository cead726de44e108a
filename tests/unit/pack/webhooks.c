#include "pack/webhooks.h"

#include "base/assert.h"
#include "fixture.h"
#include "support/test.h"

#include <stdio.h>

static const rw_pack *load_with(const char *webhook, const char **report) {
    char game[256];
    snprintf(game, sizeof game, "format: 1\nname: t\nrooms: {r: {}}\nwebhooks:\n  out: %s\n",
             webhook);
    return try_load(bundle_of(game, NULL), report);
}

TEST(a_webhook_is_a_url_with_a_day_to_deliver_unless_it_says_otherwise) {
    const char *report = NULL;
    const rw_pack *pack = load_with("https://backend.test/a?b=c", &report);
    ck_assert_str_eq(rw_pack_webhook(pack, "out")->url, "https://backend.test/a?b=c");
    ck_assert_int_eq(rw_pack_webhook(pack, "out")->give_up_ms, 86400000);
    ck_assert_ptr_null(rw_pack_webhook(pack, "in"));
    pack = load_with("{url: 'http://[2001:db8::1]:8090', give_up: 5m}", &report);
    ck_assert_int_eq(rw_pack_webhook(pack, "out")->give_up_ms, 300000);
}

TEST(a_bad_webhook_is_refused_with_its_cause) {
    static const char *const cases[][2] = {
        {"ftp://backend.test/", "http:// or https://"},
        {"http:///path", "name a host"},
        {"http://backend.test:0/", "port"},
        {"http://backend.test:x/", "port"},
        {"'http://backend.test:'", "port"},
        {"http://ann:pw@backend.test/", "user name"},
        {"http://backend.test/a b", "no spaces"},
        {"{give_up: 1h}", "url"},
        {"{url: 'http://backend.test', give_up: 31d}", "give_up"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++) {
        const char *report = NULL;
        ck_assert_msg(!load_with(cases[i][0], &report), "%s loads", cases[i][0]);
        ck_assert_msg(strstr(report, cases[i][1]), "%s", report);
    }
}
