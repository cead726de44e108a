/* Whose address a client has, and how many clients one may have. */
#include "fixture.h"

#include "net/address.h"

#include <stdio.h>

TEST(forwarded_addresses_are_believed_only_from_trusted_proxies) {
    static const char *const cases[][3] = {
        {"192.0.2.1", "192.0.2.7", "192.0.2.1"},
        {"10.0.0.1", "192.0.2.7", "192.0.2.7"},
        {"10.128.0.1", "192.0.2.7", "10.128.0.1"},
        {"::ffff:10.0.0.1", "127.0.0.1, 192.0.2.7 , 10.1.1.1", "192.0.2.7"},
        {"10.0.0.1", "192.0.2.7,nonsense", "10.0.0.1"},
        {"10.0.0.1", "", "10.0.0.1"},
        {"2001:db8:1:2:3:4:5:6", "", "2001:db8:1:2::"},
        {"127.0.0.9", "192.0.2.7", ""},
        {"::1", "", ""},
    };
    rw_network network;
    ck_assert(rw_network_parse("10.0.0.0/9", &network));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char forwarded[64], address[RW_ADDRESS_BYTES];
        snprintf(forwarded, sizeof forwarded, "%s", cases[i][1]);
        rw_address_of(cases[i][0], forwarded, &(rw_networks){&network, 1}, address);
        ck_assert_str_eq(address, cases[i][2]);
    }
}

TEST(a_network_is_an_ip_and_perhaps_a_prefix_that_fits) {
    static const char *const wrong[] = {
        "", "proxy", "10", "10.0.0.0/", "10.0.0.0/33", "10.0.0.0/-1", "::1/129", "::1/8x"};
    rw_network network;
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        ck_assert_msg(!rw_network_parse(wrong[i], &network), "%s", wrong[i]);
    ck_assert(rw_network_parse("fd00::/8", &network) && network.bits == 8);
}

TEST(an_address_gets_its_place_back_when_a_client_closes) {
    start();
    settings.address_connections_max = 1;
    fake_socket *first = open_socket_from("192.0.2.1"), *second = open_socket_from("192.0.2.1");
    ck_assert_int_eq(first->close_code, 0);
    expect_error(second, CODE(RATE_LIMITED), RW_CLOSE_TRY_LATER);
    rw_client_closed(first->socket.client);
    rw_client_closed(second->socket.client);
    ck_assert_uint_eq(rw_dict_count(&gateway->addresses), 0);
    ck_assert_int_eq(open_socket_from("192.0.2.1")->close_code, 0);
    stop();
}
