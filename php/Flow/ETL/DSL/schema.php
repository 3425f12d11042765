<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use DateTimeZone;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RequiredPHPVersionException;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\IO\Formatter\PHPFormatter\TypeFormatter;
use Flow\ETL\IO\Formatter\PHPFormatter\ValueFormatter;
use Flow\ETL\IO\Formatter\Row\ASCIISchemaFormatter;
use Flow\ETL\IO\Formatter\Schema\PHPSchemaFormatter;
use Flow\ETL\IO\Formatter\Schema\SchemaFormatter;
use Flow\ETL\IO\Inference\SchemaInferenceBuilder;
use Flow\ETL\Values\Column\AdaptiveBackend;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\RowArrays;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Schema\FingerprintOptions;
use Flow\ETL\Values\Schema\Metadata;
use Flow\ETL\Values\Schema\SortingStrategy;
use Flow\ETL\Values\Schema\SortingStrategy\AlphabeticalStrategy;
use Flow\ETL\Values\Schema\SortingStrategy\CombinedStrategy;
use Flow\ETL\Values\Schema\SortingStrategy\MetadataStrategy;
use Flow\ETL\Values\Schema\SortingStrategy\TypeStrategy;
use Flow\ETL\Values\Schema\SortingStrategy\TypeStrategy\TypePriorities;
use Flow\ETL\Values\SortOrder;
use Flow\Types\Type;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\HTMLElementType;
use Flow\Types\Type\Logical\HTMLType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\TimeZoneType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Logical\XMLElementType;
use Flow\Types\Type\Logical\XMLType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\EnumType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Value\Floats;

/** The columns of a frame, in order; their names must differ. */
function schema(Definition ...$definitions): Schema
{
    return new Schema(...$definitions);
}

/** A column of 64-bit integers. */
function int_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new IntegerType(), $nullable, $metadata);
}

/** The same as `int_schema()`. */
function integer_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new IntegerType(), $nullable, $metadata);
}

/** A column of 64-bit floats. */
function float_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new FloatType(), $nullable, $metadata);
}

/** A column of true and false. */
function bool_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new BooleanType(), $nullable, $metadata);
}

/** A column of text. */
function str_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new StringType(), $nullable, $metadata);
}

/** The same as `str_schema()`. */
function string_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new StringType(), $nullable, $metadata);
}

/** A column of bytes that are not text, and so need not be valid UTF-8. */
function binary_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new BinaryType(), $nullable, $metadata);
}

/** A column of days, each a `DateTimeImmutable` at midnight UTC. */
function date_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new DateType(), $nullable, $metadata);
}

/** A column of times, each a `DateInterval` with microseconds. */
function time_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new TimeType(), $nullable, $metadata);
}

/** A column of `DateTimeZone` objects. */
function time_zone_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new TimeZoneType(), $nullable, $metadata);
}

/** A column of `Uuid` objects. */
function uuid_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new UuidType(), $nullable, $metadata);
}

/** A column of `DOMDocument` objects. */
function xml_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new XMLType(), $nullable, $metadata);
}

/** A column of `DOMElement` objects. */
function xml_element_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new XMLElementType(), $nullable, $metadata);
}

/** A column of `Dom\HTMLDocument` objects. Needs PHP 8.4. */
function html_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    RequiredPHPVersionException::checkHtml('html_schema()');

    return new Definition($name, new HTMLType(), $nullable, $metadata);
}

/** A column of `Dom\HTMLElement` objects. Needs PHP 8.4. */
function html_element_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    RequiredPHPVersionException::checkHtml('html_element_schema()');

    return new Definition($name, new HTMLElementType(), $nullable, $metadata);
}

/** A column of JSON documents, for values that have no one shape. */
function json_schema(string $name, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new JsonType(), $nullable, $metadata);
}

/** A column of exact numbers as numeric strings, with `$precision` digits of which `$scale` follow the point. */
function decimal_schema(
    string $name,
    int $precision,
    int $scale,
    bool $nullable = false,
    ?Metadata $metadata = null,
): Definition {
    return new Definition($name, new DecimalType($precision, $scale), $nullable, $metadata);
}

/** A column of instants with microseconds, each a `DateTimeImmutable` in the column's zone. */
function datetime_schema(
    string $name,
    bool $nullable = false,
    ?Metadata $metadata = null,
    DateTimeZone|string $zone = 'UTC',
): Definition {
    return new Definition($name, new DateTimeType($zone), $nullable, $metadata);
}

/** A column of cases of the enum that `$type` names. */
function enum_schema(string $name, string $type, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new EnumType($type), $nullable, $metadata);
}

/** A column of lists, typed by `type_list()`. */
function list_schema(string $name, ListType $type, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, $type, $nullable, $metadata);
}

/** A column of maps, typed by `type_map()`. */
function map_schema(string $name, MapType $type, bool $nullable = false, ?Metadata $metadata = null): Definition
{
    return new Definition($name, $type, $nullable, $metadata);
}

/** A column of arrays with fixed fields, typed by `type_structure()`. */
function structure_schema(
    string $name,
    StructureType $type,
    bool $nullable = false,
    ?Metadata $metadata = null,
): Definition {
    return new Definition($name, $type, $nullable, $metadata);
}

/** A column that holds only nulls. */
function null_schema(string $name, ?Metadata $metadata = null): Definition
{
    return new Definition($name, new NullType(), true, $metadata);
}

/**
 * Your own notes on a column, by name.
 *
 * @param array<string, mixed> $metadata
 */
function schema_metadata(array $metadata = []): Metadata
{
    return Metadata::fromArray($metadata);
}

/** A column of any type; an optional type makes it nullable. */
function definition_from_type(
    string|Reference $ref,
    Type $type,
    bool $nullable = false,
    ?Metadata $metadata = null,
): Definition {
    return new Definition(is_string($ref) ? $ref : $ref->name(), $type, $nullable, $metadata);
}

/**
 * Restores a column from what its `normalize()` gave.
 *
 * @param array<string, mixed> $definition
 */
function definition_from_array(array $definition): Definition
{
    return Definition::fromArray($definition);
}

/** A schema as JSON that `schema_from_json()` reads back. */
function schema_to_json(Schema $schema, bool $pretty = false): string
{
    return Floats::unrounded(static fn(): string => json_encode(
        $schema->normalize(),
        JSON_THROW_ON_ERROR | JSON_PRESERVE_ZERO_FRACTION | ($pretty ? JSON_PRETTY_PRINT : 0),
    ));
}

/** Restores a schema from what `schema_to_json()` gave. */
function schema_from_json(string $schema): Schema
{
    /** @var mixed $definitions */
    $definitions = json_decode($schema, true);

    return is_array($definitions)
        ? Schema::fromArray($definitions)
        : throw new InvalidArgumentException(
            'A schema in JSON is an array of definitions, as schema_to_json() writes it.',
        );
}

/** A schema as the tree that `printSchema()` prints. */
function schema_to_ascii(Schema $schema, ?SchemaFormatter $formatter = null): string
{
    return ($formatter ?? new ASCIISchemaFormatter())->format($schema);
}

/** The PHP code that builds this schema, for declaring one that was inferred. */
function schema_to_php(
    Schema $schema,
    ValueFormatter $valueFormatter = new ValueFormatter(),
    TypeFormatter $typeFormatter = new TypeFormatter(),
): string {
    return (new PHPSchemaFormatter($valueFormatter, $typeFormatter))->format($schema);
}

/** Starts the options for `Schema::fingerprint()`. */
function schema_fingerprint_options(): FingerprintOptions
{
    return new FingerprintOptions();
}

/** Has `Schema::sort()` order the columns by name. */
function schema_sort_by_name(SortOrder $order = SortOrder::ASC): SortingStrategy
{
    return new AlphabeticalStrategy($order);
}

/**
 * Has `Schema::sort()` order the columns by type.
 *
 * @param array<array-key, int> $priorities by the class of a type; the lowest comes first, and a type that has none last
 */
function schema_sort_by_type(
    array $priorities = TypePriorities::PRIORITIES,
    SortOrder $order = SortOrder::ASC,
): SortingStrategy {
    return new TypeStrategy(new TypePriorities($priorities), $order);
}

/**
 * Has `Schema::sort()` order the columns by type, and those of one type by name.
 *
 * @param array<array-key, int> $priorities by the class of a type
 */
function schema_sort_by_type_and_name(
    array $priorities = TypePriorities::PRIORITIES,
    SortOrder $order = SortOrder::ASC,
): SortingStrategy {
    return new CombinedStrategy(schema_sort_by_type($priorities, $order), schema_sort_by_name($order));
}

/** Has `Schema::sort()` order the columns by a value of their metadata, and put those without it last. */
function schema_sort_by_metadata(string $key, SortOrder $order = SortOrder::ASC): SortingStrategy
{
    return new MetadataStrategy($key, $order);
}

/** Starts the options for a reader's `inferSchema()`, such as how many rows to sample. */
function infer_schema(): SchemaInferenceBuilder
{
    return new SchemaInferenceBuilder();
}

/** A batch with no rows. */
function rows(Schema $schema, Backend $backend = new AdaptiveBackend()): Rows
{
    return Rows::empty($schema, $backend);
}

/**
 * Builds a batch from a list of rows, or from one row, casting each value to its column's type.
 *
 * @param array<array-key, mixed> $data a list of rows, or one row
 */
function array_to_rows(array $data, Schema $schema, Backend $backend = new AdaptiveBackend()): Rows
{
    $rows = array_values(array_filter($data, is_array(...)));

    return RowArrays::toRows(\count($rows) === \count($data) ? $rows : [$data], $schema, $backend);
}
