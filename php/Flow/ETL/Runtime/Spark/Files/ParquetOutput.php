<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Files;

use Flow\ETL\Runtime\Spark\Sql\Identifier;
use Flow\ETL\Runtime\Spark\Sql\SqlTypes;
use Flow\ETL\Runtime\Spark\Sql\Unsendable;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Types;

/**
 * Has Spark write Parquet files that read back with the schema of ours.
 *
 * @internal
 */
final readonly class ParquetOutput
{
    /** @var array<string, string> */
    public array $options;

    /**
     * @param !Shape::ParquetWriteOptions $options
     *
     * @throws Unsendable
     */
    public function __construct(
        private Schema $body,
        array $options,
        private string $uri,
    ) {
        $codec = $options['codec'];
        $this->options = [
            'compression' => match (true) {
                is_array($codec) => (string) array_key_first($codec),
                $codec === 'brotli' => throw new Unsendable('Spark has no Brotli'),
                default => $codec === 'lz4' ? 'lz4_raw' : $codec,
            },
            'parquet.compression.codec.zstd.level' => (string) ($codec['zstd'] ?? 3),
            'parquet.block.size' => (string) $options['row_group_bytes'],
            'parquet.page.size' => (string) $options['page_bytes'],
            'parquet.page.row.count.limit' => (string) $options['page_rows'],
            'parquet.enable.dictionary' => $options['dictionary'] ? 'true' : 'false',
            'parquet.writer.version' => "v{$options['version']}",
        ];

        // Throws now for a column that cannot go.
        $this->columns($body->names());
    }

    /**
     * @param list<string> $values SQL for each column
     *
     * @return list<string> the items of a SELECT
     */
    public function columns(array $values): array
    {
        $items = [];

        foreach ($this->body->all() as $at => $column) {
            $type = $column->isNullable() ? Types::optional($column->type()) : $column->type();
            $items[] =
                $this->stored($values[$at], $type, $column->name()) . ' AS ' . Identifier::quote($column->name());
        }

        return $items;
    }

    /** Spark stores a column as required if it can prove that it has no nulls. Here the type decides instead. */
    private function stored(string $sql, Type $type, string $name): string
    {
        $bare = Types::bare($type);
        $kind = ColumnKind::of($bare);
        $standIn = match (true) {
            $bare instanceof DateTimeType && $bare->zone()->getName() !== 'UTC' => throw new Unsendable(
                "Spark would not store the zone of column \"{$name}\"",
            ),
            default => match ($kind) {
                ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal => 'CAST(0 AS ' . SqlTypes::of($bare) . ')',
                ColumnKind::Boolean => 'FALSE',
                ColumnKind::String => "''",
                ColumnKind::Binary => "X''",
                ColumnKind::Date => "DATE'1970-01-01'",
                ColumnKind::DateTime => "TIMESTAMP'1970-01-01'",
                ColumnKind::List => 'array()',
                default => throw new Unsendable("Spark would not store column \"{$name}\" as {$bare->toString()}"),
            },
        };
        $fault = fn(string $cause): string => (
            'raise_error('
            . Inline::text("Cannot write \"{$this->uri}\" as Parquet: column \"{$name}\" {$cause}.")
            . ')'
        );

        $sql = match (true) {
            $bare instanceof ListType && ColumnKind::of($bare->element())->isNested() => throw new Unsendable(
                "Spark would not store column \"{$name}\" as {$bare->toString()}",
            ),
            $bare instanceof ListType => "transform({$sql}, item -> {$this->stored('item', $bare->element(), $name)})",
            $kind === ColumnKind::String => "IF(NOT is_valid_utf8({$sql}), {$fault(
                'has text that is not UTF-8. Declare it as binary',
            )}, {$sql})",
            default => 'CAST(' . $sql . ' AS ' . SqlTypes::of($bare) . ')',
        };

        return Types::isNullable($type)
            ? 'CASE WHEN ' . PartitionKey::OPAQUE . " THEN {$sql} END"
            : "coalesce({$sql}, {$fault('has a null, but is not nullable')}, {$standIn})";
    }
}
