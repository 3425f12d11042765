<?php

declare(strict_types=1);

namespace Flow\Native;

/**
 * The JSON that the library and the engine exchange, in plan version 3. Only the analyzer reads this file.
 * tools/plan-shape.php writes it from the Rust types, which have the comments.
 *
 * @internal
 *
 * @type Action = ('test' | array{replace?: array{pieces: list<Piece>, most: int}, groups?: Groups})
 * @type Aggregation = (array{count?: int|null, sum?: int, average?: array{int, Mean}, min?: int, max?: int,
 *     first?: int, last?: int, first_not_null?: int, last_not_null?: int, min_by?: int, max_by?:
 *     int, correlation?: int, first_place?: int, deviation?: int, count_distinct?: int,
 *     digest_sum?: int, quantile?: array{int, Fraction}, gather?: array{int, Finisher}})
 * @type ArrowCodec = ('lz4' | 'zstd')
 * @type ArrowFile = array{path: ByteString, version: FileVersion, columns: list<(array{body?: null, constant?:
 *     Constant})>}
 * @type ArrowFraming = ('file' | 'stream' | 'pipe')
 * @type ArrowReadOptions = array{fields: list<Field>, offset: int, limit?: int|null, known_names?: list<string>|null,
 *     is_inferred: bool, max_batch_bytes: int}
 * @type ArrowWriteOptions = array{fields: list<Field>, codec?: ArrowCodec|null, framing: ArrowFraming}
 * @type Bound = array{left: int, comparison: Comparison, right: int}
 * @type ByteString = string
 * @type Charset = ('utf8' | array{utf16?: array{big_endian: bool}, single_byte?: list<array{int, int}>})
 * @type Checks = array{rejects: bool, places: bool, lockstep: bool}
 * @type ColumnarDescription = array{rows: int, fields: list<Field>, unreadable: list<array{string, string}>, empty:
 *     list<string>}
 * @type Comparison = ('equal' | 'not_equal' | 'less' | 'less_or_equal' | 'greater' | 'greater_or_equal')
 * @type Connection = array{service: StoreService, bucket: string, variables: list<array{string, string}>,
 *     settings: list<array{string, string}>, attempts?: int|null, asks_metadata: bool}
 * @type Constant = ('null' | array{boolean?: bool, integer?: int, float?: int, bytes?: ByteString})
 * @type Conversion = array{from: Type, to: Type, zone: Zone, invalid_as_null: bool}
 * @type CsvDialect = array{separator: int, enclosure: int}
 * @type CsvExtractor = array{fields: list<Field>, rules: ParsingRules, readings: list<array{int,
 *     ParsingReading}>}
 * @type CsvFile = array{table: CsvTable, columns: list<(array{body?: int, constant?: Constant})>,
 *     spellings?: list<array{int, ParsingSpelling}>}
 * @type CsvQuotedEmpty = ('null' | 'text' | 'text_unless_alone')
 * @type CsvSampleRequest = array{path?: ByteString|null, table: CsvTable, version?: FileVersion|null, body:
 *     array{start: int, end: int}, skipped: int, rows: int, bytes: int, null_values:
 *     list<ByteString>, pads_short_records: bool, date_formats: list<array{int,
 *     ParsingDateFormats}>}
 * @type CsvTable = array{dialect: CsvDialect, width: int, header_line?: ByteString|null, is_padded: bool,
 *     blank_is_null: bool, quoted_empty: CsvQuotedEmpty}
 * @type CsvTextColumn = array{type: Type, format: DateFormat, precise_format?: DateFormat|null}
 * @type CsvWriteOptions = array{dialect: CsvDialect, line_ending: ByteString, header: ByteString, names: ByteString,
 *     quotes_any_separator: bool, verbatim: bool, decimal_comma?: bool, charset?: Charset|null,
 *     columns: list<CsvTextColumn>}
 * @type DateFormat = array{ByteString, Zone}
 * @type DateParser = Date_parserDescription
 * @type Date_parserDescription = array{format?: ByteString|null, reads_iso: bool, zone: Zone}
 * @type Error = (array{kind: 'io', message: string} | array{kind: 'bad_file', message: string} |
 *     array{kind: 'inferred_schema', message: string} | array{kind: 'write', destination:
 *     string, message: string} | array{kind: 'memory', what: string, limit: int} | array{kind:
 *     'overflow', step: int, aggregation: int} | array{kind: 'host', failure: int} | array{kind:
 *     'internal', message: string})
 * @type Escapes = array{slashes: bool, unicode: bool}
 * @type Event = (array{event: 'rows'} | array{event: 'waiting'} | array{event: 'request', ...} |
 *     array{event: 'failed', ...} | array{event: 'done'})
 * @type ExcelBody = array{header?: int|null, after: int, held: int, missing: ExcelMissing}
 * @type ExcelDoubt = array{number: int, cells: array<int, string>, misfits: list<int>, nulls: list<int>,
 *     unsaved: list<int>, stray?: int|null, is_short: bool}
 * @type ExcelKind = ('integer' | 'float' | 'not_finite' | 'numeral' | 'code' | 'boolean' | 'date' | 'datetime'
 *     | 'time' | 'duration' | 'zero' | 'day_one' | 'uuid' | 'json' | 'text' | 'missing')
 * @type ExcelLine = array{number: int, cells: array<int, string>, texts: list<int>}
 * @type ExcelLoader = array{is_ods: bool, has_header: bool, sheet: string, sheet_column?: int|null, columns:
 *     list<ExcelWritten>, date_format: string, datetime_format: string}
 * @type ExcelMissing = array{nulls: list<string>, markers: list<string>}
 * @type ExcelTable = array{columns: list<ExcelTarget>, known?: list<int>|null, last?: int|null, empty_is_null:
 *     bool, unsaved_is_null: bool, has_blank_rows: bool}
 * @type ExcelTally = array{kinds: array<ExcelKind, int>, widths: list<int>, example?: array{int, string}|null}
 * @type ExcelTarget = array{position?: int|null, type: Type, zone: Zone, nullable: bool, typing: ExcelTyping}
 * @type ExcelTyping = ('declared' | 'inferred' | 'untyped')
 * @type ExcelWorkbook = array{path: ByteString, version: FileVersion, kind?: string|null, max_bytes?: int|null,
 *     may_read_ahead: bool}
 * @type ExcelWritten = array{name: string, type: Type, zone: Zone}
 * @type Expr = (array{column?: int, literal?: array{value: Constant, type: Type}, compare?:
 *     array{Comparison, array<string, mixed>, array<string, mixed>}, same?: array{array<string,
 *     mixed>, array<string, mixed>}, starts_with?: array{array<string, mixed>, array<string,
 *     mixed>}, in_set?: array{InSet, array<string, mixed>}, is_null?: array<string, mixed>,
 *     not_null?: array<string, mixed>, not?: array<string, mixed>, all?: list<array<string,
 *     mixed>>, any?: list<array<string, mixed>>, arithmetic?: array{operator: Operator, left:
 *     array<string, mixed>, right: array<string, mixed>, result: Type}, quotient?:
 *     array{Quotient, array<string, mixed>, array<string, mixed>}, cast?: array{value:
 *     array<string, mixed>, conversion: Conversion}, when?: array{list<array{array<string,
 *     mixed>, array<string, mixed>}>, array<string, mixed>}, coalesce?: list<array<string,
 *     mixed>>, text?: array{Text, list<array<string, mixed>>}, number?: array{Number,
 *     array<string, mixed>}, time?: array{Time, array<string, mixed>}, nested?: array{Nested,
 *     array<string, mixed>}, pattern?: array{Pattern, array<string, mixed>}, hash?: array{Hash,
 *     array<string, mixed>}, serialize?: list<array<string, mixed>>, extreme?: array{Comparison,
 *     list<array<string, mixed>>}, search?: array{Search, list<array<string, mixed>>}, sprintf?:
 *     array{Sprintf, list<array<string, mixed>>}, letter_case?: array{LetterCase, array<string,
 *     mixed>}, graphemes?: array{Graphemes, array<string, mixed>}, span?: array{Span, Zone,
 *     array<string, mixed>, array<string, mixed>}, structure?: list<array<string, mixed>>,
 *     list?: list<array<string, mixed>>, lists?: array{Lists, list<array<string, mixed>>},
 *     each?: array{array<string, mixed>, array<string, mixed>}, project?:
 *     array{list<array{array<string, mixed>, bool}>, array<string, mixed>}, json?: array{Json,
 *     array<string, mixed>}, json_encode?: array{JsonEncode, array<string, mixed>}, generated?:
 *     Generated})
 * @type Field = array{name: string, type: array<string, mixed>, nullable: bool, zone?: string|null,
 *     is_local?: bool, is_duration?: bool, id?: int|null, bits?: int|null}
 * @type FileVersion = array{device: int, inode: int, size: int, modified: int, ends?: list<array{int, int,
 *     int}>}
 * @type Finisher = ('collect' | 'collect_unique' | array{join?: array{separator: ByteString, descending?:
 *     bool|null}})
 * @type FloeExtractor = array{fields: list<Field>, offset: int, limit?: int|null, max_frame_bytes: int}
 * @type FloeFile = array{path: ByteString, version?: FileVersion|null, sections: list<FloeSection>,
 *     has_checksums: bool, size: array{int, int}, columns: list<(array{body?: FloeStored,
 *     constant?: Constant})>}
 * @type FloeLoader = array{types: list<Type>, names: list<string>, footer: array{string, string}}
 * @type FloeSection = array{bytes: array{start: int, end: int}, rows: int}
 * @type FloeStored = array{start: array{int, int}, nullable: bool}
 * @type FormatOptions = array<string, mixed>
 * @type Fraction = array{numerator: int, denominator: int, more_decimals: int}
 * @type Frame = ('running' | array{rows?: array{int|null, int|null}, range?: RangeFrame})
 * @type Function = ('row_number' | 'rank' | 'dense_rank' | 'count' | 'sum' | 'min' | 'max' | 'min_by' |
 *     'max_by' | 'first' | 'last' | 'first_not_null' | 'last_not_null' | 'deviation' |
 *     'correlation' | array{average?: Mean, quantile?: Fraction, shift?: array{offset: int,
 *     ignores_nulls: bool, default: Constant, type: Type}})
 * @type Generated = ('now' | 'random_uuid')
 * @type Graphemes = ('count' | 'reverse' | array{truncate?: array{length: int, kept: int, ellipsis:
 *     ByteString}})
 * @type GroupBy = array{input: list<Type>, keys: list<int>, aggregations: list<Aggregation>}
 * @type GroupLayout = ('first' | 'by_match' | 'by_group')
 * @type Groups = array{layout: GroupLayout, keys?: list<array{ByteString, int}>|null, unmatched_as_null:
 *     bool, none_as_null: bool}
 * @type Hash = ('crc32b' | 'md5' | 'sha1' | 'sha256' | 'sha512' | 'xxh3' | 'xxh64' | 'xxh128')
 * @type InSet = MembershipDescription
 * @type Join = array{kind: Kind, left: list<Type>, right: list<Type>, keys: JoinKeys, columns:
 *     list<array{int|null, int|null}>, condition?: JoinCondition|null}
 * @type JoinCondition = array{lookups: list<Lookup>, test?: PairTest|null, latest?: SortKey|null}
 * @type JoinKeys = array{left: list<int>, right: list<int>, null_safe: list<int>}
 * @type Json = ('check' | array{get?: list<array{ByteString, bool}>, read?: Type})
 * @type JsonArray = array{way: list<string|null>}
 * @type JsonEncode = array{type: Type, escapes: Escapes, keeps_zero_fraction: bool}
 * @type JsonExtractor = array{fields: list<Field>, readings: list<JsonReading>, skipped: list<string>,
 *     allows_other_names: bool, max_depth: int, longest_record: int}
 * @type JsonFile = array{columns: list<(array{body?: null, constant?: Constant})>, array?: JsonArray|null}
 * @type JsonFraming = array{header: string, separator: string, footer: string, indents: bool}
 * @type JsonLoader = array{members: list<JsonMember>, escapes_slashes: bool, escapes_unicode: bool,
 *     keeps_zero_fraction: bool, array?: JsonFraming|null}
 * @type JsonMember = array{label: ByteString, type: Type, format: DateFormat, precise_format?: DateFormat|null,
 *     children: list<array<string, mixed>>}
 * @type JsonReading = array{zone: Zone, only_strings: bool, inner: list<array<string, mixed>>}
 * @type JsonSampleLimits = array{max_depth: int, longest_record: int, most_columns: int, most_fields: int}
 * @type JsonSampledFile = array{array?: JsonArray|null, rows: int, bytes: int}
 * @type KeyFilters = array{columns: list<int>, reach_scan: bool}
 * @type Kind = ('inner' | 'left' | 'right' | 'full' | 'left_semi' | 'left_anti')
 * @type Layout = array{destination: string, keys: list<int>, body: list<int>, max_rows_per_file?: int|null,
 *     pass_on: bool}
 * @type LetterCase = ('lower' | 'upper' | 'fold' | 'capitalize' | array{title?: int})
 * @type ListQuery = array{prefix: string, is_level: bool, after?: string|null, next?: string|null, most?:
 *     int|null}
 * @type Listed = ('php' | array{native?: array{...}})
 * @type ListedObjects = array{objects: list<ObjectFacts>, directories: list<string>, next?: string|null}
 * @type Lists = ('reverse' | 'merge' | array{contains?: array{null_is_unknown: bool}, sift?:
 *     array{keeps_same: bool}, sort?: array{descending: bool}})
 * @type Located = array{path: ByteString, object: ObjectAddress}
 * @type Location = array{path?: ByteString|null, version?: FileVersion|null, body: array{start: int, end:
 *     int}}
 * @type Lookup = array{keys: JoinKeys, bounds: list<Bound>}
 * @type Mean = ('float' | array{rounded?: array{scale: int, rounding: Rounding}, decimal?: array{scale:
 *     int, rounding: Rounding}})
 * @type Members = (array{booleans?: list<bool>, integers?: list<int>, floats?: list<int>, bytes?:
 *     list<ByteString>})
 * @type MembershipDescription = array{members: Members, has_null: bool, type: Type}
 * @type Nested = ('size' | 'keys' | 'values' | array{field?: int, item?: array{position: int, optional:
 *     bool}, entry?: array{key: ByteString, optional: bool}})
 * @type Notation = ('integer' | 'hex' | 'upper_hex' | array{text?: int, fixed?: int})
 * @type Number = ('abs' | 'exact_float' | array{round?: array{places: int, rounding: Rounding, result:
 *     Type}, format?: array{places: int, point: ByteString, thousands: ByteString}})
 * @type ObjectAddress = array{bucket: int, key: string, size: int, tag?: string|null}
 * @type ObjectFacts = array{string, int, int, string|null}
 * @type Operator = ('plus' | 'minus' | 'multiply' | 'divide' | 'mod' | 'power')
 * @type Origin = (array{body?: mixed, constant?: Constant})
 * @type PairTest = array{function: Expr, columns: list<array{int|null, int|null}>}
 * @type ParquetCodec = ('uncompressed' | 'snappy' | 'brotli' | 'lz4' | array{gzip?: int, zstd?: int})
 * @type ParquetFile = array{path: ByteString, version?: FileVersion|null, columns: list<(array{body?: null,
 *     constant?: Constant})>, deleted?: ByteString|null}
 * @type ParquetLeaf = array{path: list<string>, stored: string, decoded: string, is_legacy: bool, codecs:
 *     list<string>}
 * @type ParquetLimits = array{page_bytes: int, footer_bytes: int, columns: int, depth: int}
 * @type ParquetMatching = ('name' | 'id')
 * @type ParquetReadOptions = array{fields: list<Field>, conjuncts: list<Expr>, offset: int, limit?: int|null,
 *     known_names?: list<string>|null, is_inferred: bool, limits?: ParquetLimits, table?:
 *     ParquetMatching|null}
 * @type ParquetStorage = array{leaves: list<ParquetLeaf>, ...}
 * @type ParquetWriteOptions = array{fields: list<Field>, codec: ParquetCodec, row_group_bytes: int, page_bytes: int,
 *     page_rows: int, dictionary: bool, version: int}
 * @type Parsed = ('datetime' | 'day' | 'day_in_zone')
 * @type ParsingDateFormats = array{date?: DateParser|null, datetime?: DateParser|null, has_offset: bool, takes_iso:
 *     bool}
 * @type ParsingDateOrder = array{separator: int, is_day_first: bool}
 * @type ParsingReading = ('without_offset' | 'with_offset' | array{zone?: Zone, untyped?: array{is_text_left_out:
 *     bool}})
 * @type ParsingRules = array{empty_to_null: bool, null_values: list<ByteString>, verbatim: bool, markers?:
 *     list<string>|null}
 * @type ParsingSpelling = ('unsettled_number' | array{regional_number?: int|null, regional_date?:
 *     ParsingDateOrder|null, formatted_date?: ParsingDateFormats})
 * @type Part = ('year' | 'quarter' | 'month' | 'week' | 'day' | 'day_of_week' | 'day_of_year' | 'hour' |
 *     'minute' | 'second')
 * @type Pattern = PatternDescription
 * @type PatternDescription = array{source: ByteString, modifiers: string, most_steps: int, action: Action}
 * @type Piece = (array{text?: ByteString, group?: int})
 * @type Plan = array{version: int, settings: Settings, source: Source, steps: list<Step>}
 * @type Quotient = array{scale: int, rounding?: Rounding|null, result: Type}
 * @type RangeFrame = array{start: Reach, end: Reach, descending: bool}
 * @type Reach = ('unbounded' | 'ties' | array{units?: string, float?: int, calendar?: array{int, Unit,
 *     Zone}})
 * @type Request = (array{request: 'input'} | array{request: 'file'} | array{request: 'read', file: int,
 *     range?: list<int>|null} | array{request: 'more'} | array{request: 'judge', file: int,
 *     lines_above: int} | array{request: 'bytes', file: int, length: int, keep_from: int,
 *     oldest_file: int} | array{request: 'encode', step: int, first_row: int} | array{request:
 *     'output', step: int} | array{request: 'right', step: int} | array{request: 'key_filter',
 *     step: int, number: int} | array{request: 'step', step: int, first_row: int, rejects:
 *     list<int>} | array{request: 'directory', step: int} | array{request: 'staged', step: int,
 *     files: list<Staged>})
 * @type Rounding = ('up' | 'down' | 'ceiling' | 'floor' | 'half_up' | 'half_down' | 'half_ceiling' |
 *     'half_floor' | 'half_even' | 'half_odd')
 * @type RowStep = (array{filter?: Expr, with_column?: array{position: int, value: Expr}, select?:
 *     list<int>})
 * @type Search = ('contains' | 'ends_with' | 'replace' | 'split' | array{index_of?: array{last: bool},
 *     cut?: array{last: bool, after: bool, with_needle: bool}})
 * @type Settings = array{threads: int, memory_bytes: int, morsel_rows: int, spill_directory: ByteString}
 * @type Side = ('left' | 'right' | 'both')
 * @type Slice = array{offset: int, limit?: int|null, drain: bool}
 * @type SortKey = array{column: int, descending: bool, nulls_first: bool}
 * @type Source = (array{fed?: array{parallel: bool}, files?: FormatOptions, checked_files?:
 *     array{FormatOptions, Checks}})
 * @type Span = ('modify' | array{add?: Unit, count?: Unit})
 * @type SparkConnection = array{url: string, authorities?: string|null, user: string, timeout_seconds: int, headers:
 *     array<string, string>}
 * @type SparkEvent = (array{event: 'waiting'} | array{event: 'progress', tasks: int, completed_tasks: int,
 *     bytes_read: int} | array{event: 'rows'} | array{event: 'done', written?: int|null} |
 *     array{event: 'failed', failure: SparkFailure})
 * @type SparkFailure = array{kind: SparkFailureKind, messages: list<string>, classes: list<string>}
 * @type SparkFailureKind = ('job' | 'unreachable' | 'denied' | 'lost' | 'value' | 'other')
 * @type SparkOperation = (array{view?: SparkView, upload?: array{name: string, fields: list<Field>}, query?:
 *     array{sql: SparkSql, fields: list<Field>}, write?: SparkWrite})
 * @type SparkOptions = array{id: string, connection: SparkConnection, settings: array<string, string>, secrets:
 *     list<string>}
 * @type SparkSql = array{text: string, integers: array<string, int>, strings: array<string, string>}
 * @type SparkView = array{name: string, format: string, paths: list<string>, schema?: string|null, options:
 *     array<string, string>, projections: list<string>}
 * @type SparkWrite = array{sql: SparkSql, format: string, path: string, partition_by: list<string>, options:
 *     array<string, string>}
 * @type Specifier = array{before: ByteString, notation: Notation, width: int, padding: int, pads_right: bool,
 *     shows_plus: bool}
 * @type Spilling = array{enabled: bool, memory_bytes?: int|null, buckets: int}
 * @type Sprintf = array{specifiers: list<Specifier>, end: ByteString}
 * @type Staged = array{name: string, partition: int, part: int}
 * @type Step = (array{rows?: RowStep, rejecting?: RowStep, check?: list<int>, slice?: Slice, expand?:
 *     list<int>, aggregate?: array{GroupBy, Spilling}, sort?: array{by: list<SortKey>, limit?:
 *     int|null, spilling: Spilling}, distinct?: array{list<int>, Spilling}, repartition?:
 *     array{list<int>, Spilling}, join?: array{Join, Spilling}, key_filters?: KeyFilters,
 *     row_number?: array{first: int, position?: int|null}, window?: array{Window, Spilling},
 *     write?: Write})
 * @type StoreFailure = array{kind: StoreFailureKind, reason: string, key?: string|null}
 * @type StoreFailureKind = ('missing' | 'denied' | 'taken' | 'changed' | 'other')
 * @type StoreOperation = (array{list?: ListQuery, head?: string, content?: string, read?: array{ObjectAddress, int,
 *     int}, copy?: array{string, string}, remove?: list<string>, upload?: Uploads,
 *     parquet_footer?: array{ObjectAddress, ByteString, ParquetLimits}})
 * @type StoreService = ('s3' | 'az' | 'gs' | 'web')
 * @type Text = ('substring' | 'collapse_whitespace' | 'concat' | 'join' | 'append' | 'repeat' |
 *     'ensure_start' | 'ensure_end' | 'mask' | 'join_words' | 'bytes' | 'characters' | 'is_utf8'
 *     | 'is_numeric' | array{trim?: array{side: Side, characters: ByteString}, pad?: array{side:
 *     Side, length: int, padding: ByteString}, respell?: list<array{string, string}>})
 * @type TextExtractor = array{fields: list<Field>}
 * @type TextFile = array{columns: list<(array{body?: null, constant?: Constant})>}
 * @type TextLoader = array{type: Type, date_format: DateFormat, line_ending: ByteString}
 * @type Time = (array{format?: DateFormat, parse?: array{parser: DateParser, result: Parsed,
 *     invalid_as_null: bool}, same_clock_in?: Zone, part?: array{Part, Zone}, truncate?:
 *     array{Part, Zone}})
 * @type Type = array{kind: 'null' | 'boolean' | 'integer' | 'float' | 'decimal' | 'string' | 'binary' |
 *     'json' | 'enum' | 'zone' | 'uuid' | 'date' | 'datetime' | 'time' | 'list' | 'map' |
 *     'structure', precision?: int, scale?: int, element?: Field, key?: Field, value?: Field,
 *     fields?: list<Field>}
 * @type Unit = (array{months?: int, days?: int, micros?: int})
 * @type UploadMode = ('replace' | 'create' | 'create_all')
 * @type Uploads = array{files: list<array{string, ByteString}>, mode: UploadMode, memory_bytes: int,
 *     part_bytes?: int|null}
 * @type Window = array{partition: list<int>, order: list<SortKey>, argument?: int|null, position: int,
 *     function: Function, frame: Frame, places?: int|null}
 * @type Write = array{format: FormatOptions, stream: bool, has_no_rows: bool, layout: Layout}
 * @type XmlExtractor = array{fields: list<Field>, path: list<string>}
 * @type XmlFile = array{columns: list<(array{body?: null, constant?: Constant})>, row: XmlReading, skipped:
 *     list<string>, width: int, rules: ParsingRules}
 * @type XmlItems = ('repeated' | 'wrapped' | 'either')
 * @type XmlLoader = array{row: XmlTemplate, header: string, footer: string}
 * @type XmlReading = array{is_declared: bool, takes_markup: bool, items?: XmlItems|null, reading?:
 *     ParsingReading|null, spelling?: ParsingSpelling|null, inner: list<array<string, mixed>>}
 * @type XmlRole = ('element' | 'attribute' | 'text')
 * @type XmlSampleRequest = array{path: list<string>, rows: int, bytes: int, deepest: int, null_values:
 *     list<ByteString>}
 * @type XmlTemplate = array{name: string, role: XmlRole, type: Type, format: DateFormat, precise_format?:
 *     DateFormat|null, inner: list<array<string, mixed>>}
 * @type Zone = array{first: int, changes: list<array{int, int}>, names?: list<string>}
 */
interface Shape {}
