//! Which header of the C and C++ standard libraries declares a name.

/// Each header with the year of its standard and its names in `std`.
const CPP: &[(&str, u32, &str)] = &[
    (
        "algorithm",
        2011,
        "sort stable_sort find find_if find_if_not count count_if copy copy_if copy_n fill fill_n min max \
        min_element max_element reverse unique remove_if transform all_of any_of none_of for_each lower_bound \
        upper_bound binary_search equal shuffle rotate replace partition nth_element is_sorted mismatch",
    ),
    ("any", 2017, "any any_cast"),
    ("array", 2011, "array"),
    ("atomic", 2011, "atomic atomic_flag memory_order memory_order_relaxed memory_order_acquire memory_order_release"),
    ("bitset", 2011, "bitset"),
    ("chrono", 2011, "chrono"),
    ("condition_variable", 2011, "condition_variable"),
    ("cstddef", 2011, "size_t ptrdiff_t nullptr_t max_align_t"),
    ("deque", 2011, "deque"),
    ("exception", 2011, "exception exception_ptr terminate current_exception rethrow_exception"),
    ("filesystem", 2017, "filesystem"),
    ("fstream", 2011, "ifstream ofstream fstream basic_ifstream basic_ofstream basic_fstream"),
    ("functional", 2011, "function bind hash less greater ref cref reference_wrapper"),
    ("future", 2011, "future promise async"),
    ("iomanip", 2011, "setw setfill setprecision"),
    ("iostream", 2011, "cout cerr cin clog endl"),
    ("iterator", 2011, "back_inserter inserter distance advance next prev istreambuf_iterator ostream_iterator"),
    ("limits", 2011, "numeric_limits"),
    ("list", 2011, "list"),
    ("map", 2011, "map multimap"),
    ("memory", 2011, "unique_ptr shared_ptr weak_ptr make_shared addressof enable_shared_from_this"),
    ("memory", 2014, "make_unique"),
    ("mutex", 2011, "mutex recursive_mutex lock_guard unique_lock call_once once_flag"),
    ("numeric", 2011, "accumulate iota partial_sum inner_product"),
    ("optional", 2017, "optional nullopt make_optional"),
    ("queue", 2011, "queue priority_queue"),
    ("random", 2011, "mt19937 mt19937_64 random_device uniform_int_distribution uniform_real_distribution"),
    ("regex", 2011, "regex regex_match regex_search regex_replace smatch"),
    ("set", 2011, "set multiset"),
    ("span", 2020, "span"),
    (
        "sstream",
        2011,
        "stringstream istringstream ostringstream basic_stringstream basic_istringstream basic_ostringstream",
    ),
    ("stack", 2011, "stack"),
    ("stdexcept", 2011, "runtime_error logic_error invalid_argument out_of_range length_error overflow_error"),
    ("string", 2011, "string wstring to_string stoi stol stoul stoull stod getline"),
    ("string_view", 2017, "string_view"),
    ("system_error", 2011, "error_code system_error errc"),
    ("thread", 2011, "thread this_thread"),
    ("tuple", 2011, "tuple make_tuple tie"),
    ("type_traits", 2011, "is_same enable_if decay conditional remove_reference is_integral underlying_type"),
    ("unordered_map", 2011, "unordered_map"),
    ("unordered_set", 2011, "unordered_set"),
    ("utility", 2011, "pair make_pair move forward swap declval"),
    ("variant", 2017, "variant visit holds_alternative monostate"),
    ("vector", 2011, "vector"),
];

/// Each is `<NAME.h>` in C, and also `<cNAME>` in C++.
const C: &[(&str, &str)] = &[
    ("assert", "assert"),
    ("ctype", "isalpha isalnum isdigit isxdigit isspace isupper islower isprint ispunct tolower toupper"),
    ("errno", "errno EINVAL ENOENT ENOMEM EINTR EAGAIN ERANGE EEXIST"),
    ("float", "DBL_MAX DBL_MIN DBL_EPSILON FLT_MAX FLT_MIN FLT_EPSILON"),
    ("inttypes", "PRId32 PRIu32 PRIx32 PRId64 PRIu64 PRIx64"),
    ("limits", "CHAR_BIT INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX LLONG_MAX SHRT_MAX UCHAR_MAX"),
    ("math", "sqrt pow exp log log2 log10 sin cos tan floor ceil round fabs fmod isnan isinf isfinite"),
    ("signal", "signal raise sig_atomic_t SIGINT SIGTERM SIGABRT"),
    ("stdarg", "va_list va_start va_end va_arg va_copy"),
    ("stdbool", "bool true false"),
    ("stddef", "size_t ptrdiff_t NULL offsetof"),
    (
        "stdint",
        "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t intmax_t uintmax_t \
        INT32_MAX INT64_MAX UINT8_MAX UINT16_MAX UINT32_MAX UINT64_MAX SIZE_MAX",
    ),
    (
        "stdio",
        "FILE EOF stdin stdout stderr printf fprintf sprintf snprintf vsnprintf vfprintf sscanf puts fputs fputc \
        fgets fopen fclose fread fwrite fflush fseek ftell perror",
    ),
    (
        "stdlib",
        "malloc calloc realloc free abort exit atexit atoi atol strtol strtoul strtoull strtod getenv qsort \
        bsearch rand srand EXIT_SUCCESS EXIT_FAILURE",
    ),
    (
        "string",
        "memcpy memmove memset memcmp memchr strlen strcmp strncmp strcpy strncpy strcat strchr strrchr strstr \
        strerror strtok strspn strcspn",
    ),
    ("time", "time_t clock_t strftime mktime gmtime localtime difftime"),
];

pub struct StandardHeader {
    pub name: String,
    /// The C++ standard that brought the name; 2011 stands for any earlier one too.
    pub year: u32,
}

pub fn declaring(name: &str, is_in_std: bool) -> Option<StandardHeader> {
    let lists = |names: &str| names.split_whitespace().any(|known| known == name);
    let from_c = C.iter().find(|(_, names)| lists(names)).map(|(header, _)| header);
    if !is_in_std {
        return Some(StandardHeader { name: format!("{}.h", from_c?), year: 2011 });
    }
    let own = CPP.iter().find(|(_, _, names)| lists(names));
    let own = own.map(|(header, year, _)| StandardHeader { name: (*header).to_owned(), year: *year });
    own.or_else(|| Some(StandardHeader { name: format!("c{}", from_c?), year: 2011 }))
}

/// `<cstdio>` and `<stdio.h>` declare the same names.
pub fn is_same(one: &str, other: &str) -> bool {
    let is_twin = |c: &str, cpp: &str| c.strip_suffix(".h").is_some_and(|name| cpp.strip_prefix('c') == Some(name));
    one == other || is_twin(one, other) || is_twin(other, one)
}

/// The year of the last `-std=c++NN` or `/std:c++NN` of a command.
pub fn standard_of(command: &str) -> Option<u32> {
    let flag = command.split_whitespace().rfind(|word| word.starts_with("-std=") || word.contains("std:c++"))?;
    Some(match flag.rsplit_once("++")?.1 {
        "98" | "03" | "0x" => 2011,
        "1y" => 2014,
        "1z" => 2017,
        digits => digits.parse::<u8>().map_or(2020, |year| 2000 + u32::from(year)),
    })
}
