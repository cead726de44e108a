/* What is encoded by hand must be what protobuf-c would write. */
#include "wire/wire.h"
#include "wire/put.h"

#include "roomwire/client/v1/client.pb-c.h"
#include "support/test.h"

static void expect_encoding(rw_bytes ours, const ProtobufCMessage *message) {
    rw_buffer theirs = {0};
    rw_wire_append(&theirs, message);
    ck_assert_uint_eq(ours.length, theirs.length);
    ck_assert_mem_eq(ours.data, theirs.data, theirs.length);
    rw_buffer_free(&theirs);
}

TEST(every_case_of_a_bus_message_is_a_message_and_goes_into_an_envelope) {
    rw_arena arena = {0};
    for (unsigned i = 0; i < rw_bus__message__descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &rw_bus__message__descriptor.fields[i];
        ck_assert(field->type == PROTOBUF_C_TYPE_MESSAGE);
        ck_assert(field->offset == offsetof(RwBus__Message, request));
        RwBus__Message message = RW_BUS__MESSAGE__INIT;
        message.body_case = field->id;
        message.request = rw_wire_new(field->descriptor, &arena);
        RwBus__Envelope envelope = RW_BUS__ENVELOPE__INIT;
        envelope.messages = (RwBus__Message *[]){&message};
        envelope.n_messages = 1;
        rw_buffer ours = {0};
        rw_wire_append_to_envelope(&ours, &message);
        expect_encoding(rw_buffer_bytes(&ours), &envelope.base);
        rw_buffer_free(&ours);
    }
    rw_arena_free(&arena);
}

TEST(messages_on_both_sides_of_a_longer_length_go_into_an_envelope) {
    static uint8_t payload[300];
    RwBus__Request request = RW_BUS__REQUEST__INIT;
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_REQUEST;
    message.request = &request;
    RwBus__Envelope envelope = RW_BUS__ENVELOPE__INIT;
    envelope.messages = (RwBus__Message *[]){&message, &message};
    envelope.n_messages = 2;
    for (size_t length = 0; length < sizeof payload; length++) {
        request.payload = (ProtobufCBinaryData){length, payload};
        rw_buffer ours = {0};
        rw_wire_append_to_envelope(&ours, &message);
        rw_wire_append_to_envelope(&ours, &message);
        expect_encoding(rw_buffer_bytes(&ours), &envelope.base);
        rw_buffer_free(&ours);
    }
}

TEST(numbers_of_every_length_and_sign_are_put_as_fields) {
    for (int bit = 0; bit < 64; bit++) {
        RwClient__Entity entity = RW_CLIENT__ENTITY__INIT;
        entity.id = (UINT64_C(1) << bit) - 1;
        entity.x = (int64_t)entity.id;
        entity.y = -entity.x - 1;
        uint8_t ours[3 * RW_WIRE_FIELD_BYTES_MAX];
        uint8_t *at = rw_wire_put_uint(ours, 2, entity.id);
        at = rw_wire_put_sint(at, 6, entity.x);
        at = rw_wire_put_sint(at, 7, entity.y);
        expect_encoding((rw_bytes){ours, (size_t)(at - ours)}, &entity.base);
    }
}
