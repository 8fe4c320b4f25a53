#include "decode/socket_addresses.h"

#include "decode/names.h"
#include "decode/numbers.h"
#include "decode/quoting.h"
#include "model/constants/generated.h"

#include <arpa/inet.h>
#include <linux/if_packet.h>
#include <linux/netlink.h>
#include <sys/un.h>

enum { FAMILY_BYTES = 2, LOOPBACK_INDEX = 1 };

/* Under -X, what is in network order shows as its bytes. */
static bool open_name_after_bytes(struct printer *printer, const void *bytes, size_t length)
{
    if (shows_number(printer)) {
        quote_bytes(printer->out, (struct span){bytes, length}, HEX_ALL);
    }
    return open_name(printer);
}

void print_network_order(struct printer *printer, uint64_t value, uint32_t size)
{
    if (open_name_after_bytes(printer, &value, size)) {
        put(printer, size == 2 ? "htons(" : "htonl(");
        put_unsigned(printer, size == 2 ? ntohs((uint16_t)value) : ntohl((uint32_t)value));
        put(printer, ")");
        close_name(printer);
    }
}

void print_ipv4(struct printer *printer, uint32_t address)
{
    if (open_name_after_bytes(printer, &address, sizeof address)) {
        char text[INET_ADDRSTRLEN] = "";
        inet_ntop(AF_INET, &address, text, sizeof text);
        put(printer, "inet_addr(");
        quote_bytes(printer->out, span_of(text), printer->options->hex_style);
        put(printer, ")");
        close_name(printer);
    }
}

void print_ipv6(struct printer *printer, const char *field, struct span bytes)
{
    struct in6_addr address = {0};
    memcpy(&address, bytes.data, smaller_of(bytes.length, sizeof address));
    if (shows_number(printer)) {
        put(printer, field);
        put(printer, "=");
    }
    if (!open_name_after_bytes(printer, &address, sizeof address)) {
        return;
    }
    char text[INET6_ADDRSTRLEN] = "";
    inet_ntop(AF_INET6, &address, text, sizeof text);
    put(printer, "inet_pton(AF_INET6, ");
    quote_bytes(printer->out, span_of(text), printer->options->hex_style);
    if (!shows_number(printer)) {
        put(printer, ", &");
        put(printer, field);
    }
    put(printer, ")");
    close_name(printer);
}

void print_hardware_address(struct printer *printer, struct span bytes)
{
    enum { ETHERNET_BYTES = 6 };
    if (!open_name_after_bytes(printer, bytes.data, bytes.length)) {
        return;
    }
    for (size_t index = 0; index < smaller_of(bytes.length, ETHERNET_BYTES); index++) {
        buffer_add_repeated(printer->out, ':', index > 0);
        buffer_add_padded_hex(printer->out, (uint8_t)bytes.data[index], 2);
    }
    close_name(printer);
}

/* The names of the others belong to the machine that ran the program, and are not in the event. */
void print_interface(struct printer *printer, uint32_t index)
{
    print_named_integer(printer, index, index == LOOPBACK_INDEX ? "if_nametoindex(\"lo\")" : NULL);
}

void print_packet_protocol(struct printer *printer, uint16_t protocol)
{
    put(printer, "htons(");
    print_constant(printer, &ethernet_protocol_set, ntohs(protocol));
    put(printer, ")");
}

#define MEMBER(bytes, structure, name) \
    number_at(bytes, offsetof(struct structure, name), sizeof(((struct structure *)0)->name))

static void print_unix(struct printer *printer, struct span bytes)
{
    const struct span path = span_after(span_cut(bytes, sizeof(struct sockaddr_un)), FAMILY_BYTES);
    const bool is_abstract = path.data[0] == '\0';
    put(printer, is_abstract ? ", sun_path=@" : ", sun_path=");
    quote_bytes(printer->out,
                is_abstract ? span_after(path, 1) : span_cut(path, strnlen(path.data, path.length)),
                printer->options->hex_style);
}

static void print_internet(struct printer *printer, struct span bytes)
{
    put(printer, ", sin_port=");
    print_network_order(printer, MEMBER(bytes, sockaddr_in, sin_port), 2);
    put(printer, ", sin_addr=");
    print_ipv4(printer, (uint32_t)MEMBER(bytes, sockaddr_in, sin_addr));
}

static void print_internet6(struct printer *printer, struct span bytes)
{
    const struct span address = span_after(bytes, offsetof(struct sockaddr_in6, sin6_addr));
    put(printer, ", sin6_port=");
    print_network_order(printer, MEMBER(bytes, sockaddr_in6, sin6_port), 2);
    put(printer, ", sin6_flowinfo=");
    print_network_order(printer, MEMBER(bytes, sockaddr_in6, sin6_flowinfo), 4);
    put(printer, ", ");
    print_ipv6(printer, "sin6_addr", address);
    if (bytes.length < sizeof(struct sockaddr_in6)) {
        return;
    }
    const uint32_t scope = (uint32_t)MEMBER(bytes, sockaddr_in6, sin6_scope_id);
    const uint16_t prefix = ntohs((uint16_t)number_at(address, 0, 2));
    put(printer, ", sin6_scope_id=");
    if ((prefix & 0xffc0) == 0xfe80 || (prefix & 0xff0f) == 0xff02) { /* Local to a link. */
        print_interface(printer, scope);
    } else {
        put_unsigned(printer, scope);
    }
}

static void print_netlink(struct printer *printer, struct span bytes)
{
    put(printer, ", nl_pid=");
    print_process_id(printer, (int32_t)MEMBER(bytes, sockaddr_nl, nl_pid));
    put(printer, ", nl_groups=");
    print_padded_hex(printer, MEMBER(bytes, sockaddr_nl, nl_groups), 8);
}

static void print_packet(struct printer *printer, struct span bytes)
{
    const uint64_t length = MEMBER(bytes, sockaddr_ll, sll_halen);
    const struct span address =
        span_cut(span_after(bytes, offsetof(struct sockaddr_ll, sll_addr)), length);
    put(printer, ", sll_protocol=");
    print_packet_protocol(printer, (uint16_t)MEMBER(bytes, sockaddr_ll, sll_protocol));
    put(printer, ", sll_ifindex=");
    print_interface(printer, (uint32_t)MEMBER(bytes, sockaddr_ll, sll_ifindex));
    put(printer, ", sll_hatype=");
    print_constant(printer, &hardware_set, MEMBER(bytes, sockaddr_ll, sll_hatype));
    put(printer, ", sll_pkttype=");
    print_constant(printer, &packet_type_set, MEMBER(bytes, sockaddr_ll, sll_pkttype));
    put(printer, ", sll_halen=");
    put_unsigned(printer, length);
    if (length > 0) {
        put(printer, ", sll_addr=[");
        for (size_t index = 0; index < address.length; index++) {
            put_separator(printer, index);
            print_padded_hex(printer, (uint8_t)address.data[index], 2);
        }
        put(printer, address.length < length ? ", ...]" : "]");
    }
}

static const struct {
    void (*print)(struct printer *printer, struct span bytes);
    size_t least_length;
} families[] = {
    [AF_UNIX] = {print_unix, FAMILY_BYTES + 1},
    [AF_INET] = {print_internet, sizeof(struct sockaddr_in)},
    [AF_INET6] = {print_internet6, offsetof(struct sockaddr_in6, sin6_scope_id)},
    [AF_NETLINK] = {print_netlink, sizeof(struct sockaddr_nl)},
    [AF_PACKET] = {print_packet, sizeof(struct sockaddr_ll)},
};

void print_socket_address(struct printer *printer, struct span bytes)
{
    const uint64_t family = number_at(bytes, 0, FAMILY_BYTES);
    put(printer, "{sa_family=");
    print_constant(printer, &family_set, family);
    if (family <= AF_PACKET && families[family].print != NULL &&
        bytes.length >= families[family].least_length) {
        families[family].print(printer, bytes);
    } else if (bytes.length > FAMILY_BYTES) {
        put(printer, ", sa_data=");
        quote_bytes(printer->out, span_after(bytes, FAMILY_BYTES), printer->options->hex_style);
    }
    put(printer, "}");
}
