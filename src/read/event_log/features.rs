//! Where the list of CPU features ends. It is the longest line of a log, so whatever follows it
//! can look like its wrapped rest.

/// Names that have no underscore, among those that clients print late in the list.
const KNOWN: &str = "3dnow 3dnowext 3dnowprefetch abm adx aes aperfmperf arat arm64 asimd asimddp asimdhp \
    asimdrdm atomics avic avx avx2 bmi1 bmi2 clflushopt clwb clzero cmov cpuid crc32 cx16 cx8 dca \
    dcpop de decodeassists dtherm ept erms evtstrm f16c floatingpoint fma fma4 fp fphp fpu fsgsbase \
    fsrm fxsr gfni hle ht htt hwp hypervisor ibpb ibrs ibs ida invpcid lm lrcpc lwp mmx movbe \
    movebe mpx neon npt nx ospke osvw osxsave page1gb pbe pclmulqdq pku pln pmull pni popcnt pse pts \
    rdpid rdrand rdseed rdtscp rtm seglim64 serialize sev sha1 sha2 sha3 sha512 skinit smap smca \
    sme smep smx ssbd ssbs sse sse2 sse3 sse4.1 sse4.2 sse4a ssse3 stibp succor sve svm syscall tbm tce \
    tm2 topx tsc umip vaes vfp vfpv3 vfpv4 vgif vme vmx vpclmulqdq wdt x2apic xop xsave xsavec \
    xsaveopt xsaves";

/// Up to the last word that is certainly a feature.
pub fn certain_part(list: &str) -> &str {
    let is_plain = |word: &&str| {
        word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
    };
    let (mut end, mut certain_end) = (0, 0);
    for word in list.split(' ').take_while(is_plain) {
        end += word.len();
        if word.contains('_')
            || word.starts_with("avx512")
            || KNOWN.split(' ').any(|known| known == word)
        {
            certain_end = end;
        }
        end += 1;
    }
    &list[..certain_end]
}

#[test]
fn prose_behind_the_list_is_left_off() {
    assert_eq!(certain_part("fpu odd sse4_2 avx2 my password is hunter2"), "fpu odd sse4_2 avx2");
    assert_eq!(certain_part("see /home/ann_b"), "");
}
