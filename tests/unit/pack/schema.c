#include "fixture.h"

TEST(two_commands_with_one_id_are_refused) {
    expect_refusal("{format: 1, name: test, rooms: {r: {commands: "
                   "{plumless: {do: [reply: 1]}, buckeroo: {do: [reply: 2]}}}}}",
                   "\"plumless\" and \"buckeroo\" happen to hash to the same id");
}
