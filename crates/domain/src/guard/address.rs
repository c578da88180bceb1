//! Which addresses are on the public internet, by IANA's registries of special-purpose ranges.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

const SPECIAL_V4: [([u8; 4], u32); 14] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    // Carrier-grade NAT, where some clouds keep their own services.
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    // Multicast, reserved and broadcast.
    ([224, 0, 0, 0], 3),
];

/// Within global unicast: protocol assignments such as Teredo, documentation, and 6to4.
const SPECIAL_V6: [([u16; 2], u32); 4] =
    [([0x2001, 0], 23), ([0x2001, 0xdb8], 32), ([0x2002, 0], 16), ([0x3fff, 0], 20)];

pub fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn within(bits: u32, network: u32, prefix: u32) -> bool {
    (bits ^ network) >> (32 - prefix) == 0
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let holds = |(network, prefix): &([u8; 4], u32)| {
        within(address.to_bits(), u32::from_be_bytes(*network), *prefix)
    };
    !SPECIAL_V4.iter().any(holds)
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let (high, low) = ((address.to_bits() >> 96) as u32, address.to_bits() as u32);
    let holds = |([first, second], prefix): &([u16; 2], u32)| {
        within(high, (u32::from(*first) << 16) | u32::from(*second), *prefix)
    };
    match address.segments() {
        // IPv4-mapped and NAT64 addresses lead to the IPv4 address inside them.
        [0, 0, 0, 0, 0, 0xffff, ..] | [0x64, 0xff9b, 0, 0, 0, 0, ..] => is_public_v4(low.into()),
        [0x2000..=0x3fff, ..] => !SPECIAL_V6.iter().any(holds),
        _ => false,
    }
}
