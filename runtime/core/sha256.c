/* As FIPS 180-4 has it. */
#include "core/sha256.h"

#include <stdint.h>
#include <string.h>

enum { BLOCK = 64, ROUNDS = 64, LENGTH_BYTES = 8 };

typedef struct {
    uint32_t state[8];
    uint64_t length;
    uint8_t block[BLOCK];
} hasher;

static const uint32_t round_constants[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotated(uint32_t word, unsigned bits) {
    return word >> bits | word << (32 - bits);
}

static void compress(hasher *h) {
    uint32_t w[ROUNDS] = {0}, v[8];
    for (size_t i = 0; i < BLOCK; i++)
        w[i / 4] = w[i / 4] << 8 | h->block[i];
    for (size_t i = BLOCK / 4; i < ROUNDS; i++)
        w[i] = w[i - 16] + (rotated(w[i - 15], 7) ^ rotated(w[i - 15], 18) ^ w[i - 15] >> 3) +
               w[i - 7] + (rotated(w[i - 2], 17) ^ rotated(w[i - 2], 19) ^ w[i - 2] >> 10);
    memcpy(v, h->state, sizeof v);
    for (size_t i = 0; i < ROUNDS; i++) {
        uint32_t first = v[7] + (rotated(v[4], 6) ^ rotated(v[4], 11) ^ rotated(v[4], 25)) +
                         ((v[4] & v[5]) ^ (~v[4] & v[6])) + round_constants[i] + w[i];
        uint32_t second = (rotated(v[0], 2) ^ rotated(v[0], 13) ^ rotated(v[0], 22)) +
                          ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
        memmove(v + 1, v, sizeof v - sizeof *v);
        v[4] += first;
        v[0] = first + second;
    }
    for (size_t i = 0; i < 8; i++)
        h->state[i] += v[i];
}

static void add_byte(hasher *h, uint8_t byte) {
    h->block[h->length++ % BLOCK] = byte;
    if (h->length % BLOCK == 0)
        compress(h);
}

pg_digest pg_sha256(const pg_text *parts, size_t count) {
    hasher h = {.state = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c,
                          0x1f83d9ab, 0x5be0cd19}};
    for (size_t i = 0; i < count; i++) {
        if (i)
            add_byte(&h, 0);
        for (size_t at = 0; at < parts[i].length; at++)
            add_byte(&h, (uint8_t)parts[i].bytes[at]);
    }
    uint64_t bits = h.length * 8;
    add_byte(&h, 0x80);
    while (h.length % BLOCK != BLOCK - LENGTH_BYTES)
        add_byte(&h, 0);
    for (unsigned i = LENGTH_BYTES; i-- > 0;)
        add_byte(&h, (uint8_t)(bits >> 8 * i));
    pg_digest digest = {{0}};
    for (size_t i = 0; i + 1 < sizeof digest.hex; i++)
        digest.hex[i] = "0123456789abcdef"[h.state[i / 8] >> (28 - i % 8 * 4) & 15];
    return digest;
}
