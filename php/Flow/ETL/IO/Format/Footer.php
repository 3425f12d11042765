<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\IO\Extractor\StoredSchema;
use Flow\ETL\IO\Native\Failures;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Exception\InvalidArgumentException as TypeException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/**
 * What a Parquet or an Arrow file says about itself.
 *
 * @internal
 *
 * @phpstan-type Field array{name: string, type: array<string, mixed>, nullable: bool, zone: ?string, is_local: bool, is_duration: bool}
 */
final class Footer
{
    /**
     * @param list<Field> $fields
     * @param list<array{string, string}> $unreadable the names and types of the columns that no column type can hold
     * @param list<string> $empty the columns without a value
     */
    private function __construct(
        public readonly string $path,
        public readonly int $rows,
        private readonly array $fields,
        private readonly array $unreadable,
        private readonly array $empty,
    ) {}

    /** @param string $json from the engine */
    public static function described(string $path, string $json): self
    {
        /** @var array{Ok?: array{rows: int, fields: list<Field>, unreadable: list<array{string, string}>, empty: list<string>}, Err?: array<string, mixed>} $result */
        $result = json_decode($json, true, NativeType::JSON_DEPTH, JSON_THROW_ON_ERROR);
        $found = $result['Ok'] ?? throw Failures::of($result['Err'] ?? []);

        return new self($path, $found['rows'], $found['fields'], $found['unreadable'], $found['empty']);
    }

    /** @return list<string> */
    public function names(): array
    {
        return [...array_column($this->fields, 'name'), ...array_column($this->unreadable, 0)];
    }

    /**
     * @param ?list<string> $names the columns wanted, or null for all
     * @param bool $withZones false gives every datetime in UTC
     */
    public function schema(?array $names, bool $withZones = true): StoredSchema
    {
        $isWanted = static fn(string $name): bool => $names === null || in_array($name, $names, true);

        foreach ($this->unreadable as [$name, $type]) {
            if ($isWanted($name)) {
                throw new SchemaMismatchException(
                    "Cannot read \"{$this->path}\": no column type holds \"{$name}\", which is {$type}. "
                    . 'Choose the other columns with withColumns().',
                );
            }
        }

        $definitions = [];

        foreach ($this->fields as $field) {
            $name = $field['name'];

            if (!$isWanted($name)) {
                continue;
            }

            $definitions[$name] = isset($definitions[$name])
                ? throw new SchemaMismatchException(
                    "Cannot read \"{$this->path}\": it has two columns named \"{$name}\". "
                    . 'Choose the other columns with withColumns().',
                )
                : new Definition($name, $this->columnType($field, $withZones), $field['nullable']);
        }

        $schema = new Schema(...array_values($definitions));

        return new StoredSchema($this->path, $schema, $this->names(), $this->rows, $this->empty);
    }

    /** @param Field $field */
    private function columnType(array $field, bool $withZones): Type
    {
        try {
            return self::type($field, $withZones);
        } catch (TypeException $cause) {
            throw new SchemaMismatchException(
                "Cannot read \"{$this->path}\", column \"{$field['name']}\". {$cause->getMessage()} Declare the column with withSchema().",
                previous: $cause,
            );
        }
    }

    /** @param Field $field */
    private static function type(array $field, bool $withZones): Type
    {
        /** @var array{kind: string, precision: int, scale: int, element: Field, key: Field, value: Field, fields: list<Field>} $described */
        $described = $field['type'];
        $type = match (ColumnKind::from($described['kind'])) {
            ColumnKind::Null => new NullType(),
            ColumnKind::Boolean => new BooleanType(),
            ColumnKind::Integer => new IntegerType(),
            ColumnKind::Float => new FloatType(),
            ColumnKind::Decimal => new DecimalType($described['precision'], $described['scale']),
            ColumnKind::String, ColumnKind::Enum, ColumnKind::Zone, ColumnKind::Markup => new StringType(),
            ColumnKind::Binary => new BinaryType(),
            ColumnKind::Json => new JsonType(),
            ColumnKind::Uuid => new UuidType(),
            ColumnKind::Date => new DateType(),
            ColumnKind::DateTime => $field['is_local']
                ? DateTimeType::assumedUtc()
                : new DateTimeType($withZones ? $field['zone'] ?? 'UTC' : 'UTC'),
            ColumnKind::Time => $field['is_duration'] ? TimeType::duration() : new TimeType(),
            ColumnKind::List => new ListType(self::type($described['element'], $withZones)),
            ColumnKind::Map => new MapType(
                Types::bare(self::type($described['key'], $withZones)),
                self::type($described['value'], $withZones),
            ),
            ColumnKind::Structure => new StructureType(array_map(
                /** @param Field $child */
                static fn(array $child): Type => self::type($child, $withZones),
                array_column($described['fields'], null, 'name'),
            )),
        };

        return $field['nullable'] ? Types::optional($type) : $type;
    }
}
