<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\IO\Layout\Listing\Entry;
use Flow\ETL\IO\Layout\Listing\Listing;
use Flow\ETL\IO\Layout\Listing\PathPattern;
use Flow\ETL\IO\Layout\Partition\PartitionValue;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\FileStatus;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Filter;
use Flow\Filesystem\Store\Stores;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/**
 * Turns the `column=value` parts of paths into columns. They always come last, in the order of $names, which maps
 * each column to whether it can be null.
 */
final class PartitionColumns
{
    public function __construct(
        private readonly Filesystem $filesystem,
    ) {}

    /**
     * Retypes a batch's partition columns as $types says, or as strings, whatever was inferred from its values.
     *
     * @param array<array-key, bool> $names
     */
    public function apply(Rows $rows, array $names, PartitionTypes $types = new PartitionTypes()): Rows
    {
        $schema = $this->declare(self::body($rows->schema(), $names), $names, $types);

        return $rows->castTo($schema, new PhpBackend());
    }

    /**
     * Moves the partition columns to the end of a schema and adds those that it lacks. A type in the schema is kept.
     *
     * @param array<array-key, bool> $names
     */
    public function declare(Schema $schema, array $names, PartitionTypes $types = new PartitionTypes()): Schema
    {
        $definitions = self::body($schema, $names)->all();

        foreach ($names as $key => $isNullable) {
            $name = (string) $key;
            $type = $types->get($name) ?? new StringType();
            $column = $schema->findDefinition($name) ?? new Definition(
                $name,
                Types::bare($type),
                Types::isNullable($type),
            );
            PartitionValue::assertFits($column);
            $definitions[] = $isNullable ? $column->makeNullable() : $column;
        }

        return new Schema(...$definitions);
    }

    /**
     * Ends a row with the values of its path, and with null for the columns that this path lacks.
     *
     * @param array<array-key, mixed> $row
     * @param array<array-key, bool> $names
     * @param array<array-key, mixed> $values
     *
     * @return array<array-key, mixed>
     */
    public function fill(array $row, array $names, array $values): array
    {
        $row = array_diff_key($row, $names);

        foreach (array_keys($names) as $name) {
            $row[$name] = $values[$name] ?? null;
        }

        return $row;
    }

    /**
     * The partition columns of all files that match, found without opening one. A column can be null if some path
     * lacks it or holds the null sentinel.
     *
     * @return array<array-key, bool>
     */
    public function names(Path $path, Filter $filter): array
    {
        [$store, $located] = Stores::locate($this->filesystem, $path);
        $listing = new Listing(PathPattern::parse($located, $store, []), $store);

        return Listing::columnsOf(array_values(array_filter($listing->all(), static fn(Entry $file): bool => $filter->accept(
            new FileStatus(Path::from($file->path), isFile: true),
        ))));
    }

    /** @param array<array-key, bool> $names */
    private static function body(Schema $schema, array $names): Schema
    {
        return $schema->gracefulRemove(...array_map(strval(...), array_keys($names)));
    }
}
