//! Bugs behind comparisons of computed values. The operands do not appear in the input, so a search
//! cannot simply copy them into it.

/// A ledger that balances is accepted.
pub fn balanced_books((assets, debts, equity): (u32, u32, u32)) -> bool {
    let [assets, debts, equity] = [assets, debts, equity].map(u64::from);
    let is_balanced = assets == debts + equity && debts > 100_000 && equity > 100_000;
    // Bug: the reserve, which is three times the debts less an allowance, may be exactly zero.
    !is_balanced || (3 * debts).checked_sub(7_654_311).is_none_or(|reserve| reserve != 0)
}

/// No key hashes to the marker of an empty slot.
pub fn scrambled_slot(key: u64) -> bool {
    let hash = (key ^ 0x5851_F42D_4C95_7F2D).wrapping_mul(0x2545_F491_4F6C_DD1D);
    // Bug: one key in four billion hashes to the upper half of the marker.
    (hash >> 32) as u32 != 0xDEAD_5107
}

/// A moment is shown with at most 59 seconds, unless the table says that it is a leap second.
pub fn leap_second((year, month, day, second): (u16, u8, u8, u32)) -> bool {
    if !(1..=12).contains(&month) || !(1..=31).contains(&day) || second > 86_400 {
        return true;
    }
    let days = u32::from(year) * 372 + u32::from(month - 1) * 31 + u32::from(day - 1);
    let is_listed = [733_769, 742_883, 748_463].contains(&days);
    // Bug: the clock has one leap second that the table lacks.
    let is_known = is_listed || days == 750_323;
    second != 86_400 || is_listed == is_known
}

/// Every altitude has a band.
pub fn altitude_band((metres, pressure): (f64, i32)) -> bool {
    let feet = (metres * 3.280_84) as i64;
    // Bug: the bands leave a gap when the pressure is the standard one.
    feet <= 17_950 || feet >= 18_000 || pressure.wrapping_mul(25) != 2_533_125
}

/// An address that is called public is in no reserved block.
pub fn reserved_address(address: u128) -> bool {
    let segment = |nth: u32| (address >> (112 - 16 * nth)) as u16;
    // Bug: one network in the reserved block for IPv4/IPv6 translation is missed.
    let is_forgotten = segment(0) == 0x64 && segment(1) == 0xFF9B && segment(2) == 1;
    !(is_forgotten && segment(6) >> 8 == 0xC0)
}

/// A valid card number has an issuer.
pub fn card_number(number: String) -> bool {
    let digits = number.chars().map(|symbol| symbol.to_digit(10)).collect::<Option<Vec<_>>>();
    let Some(digits) = digits.filter(|digits| digits.len() == 16) else { return true };
    let weigh = |(nth, &digit): (usize, &u32)| {
        if nth % 2 == 0 { digit * 2 % 10 + digit / 5 } else { digit }
    };
    if digits.iter().enumerate().map(weigh).sum::<u32>() % 10 != 0 {
        return true;
    }
    // Bug: one prefix falls between two issuers.
    digits[..6].iter().fold(0, |prefix, digit| prefix * 10 + digit) != 622_926
}
