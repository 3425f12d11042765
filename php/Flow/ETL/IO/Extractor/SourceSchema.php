<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Hidden;
use Flow\ETL\IO\Layout\Listing\Entry;
use Flow\ETL\IO\Layout\Partition\PartitionValue;
use Flow\ETL\IO\Stream\FileVersion;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Path;
use Flow\Types\Type\Native\StringType;

/**
 * The columns of a file source: those in the files, then those that are the same for all rows of a file.
 *
 * @internal
 */
final class SourceSchema
{
    public const URI_COLUMN = '_input_file_uri';

    public readonly Schema $all;

    public readonly Schema $body;

    /** Whether a file has been searched for what a declared name may be a slip of. */
    public bool $areNamesChecked = false;

    /** @var array<array-key, array<array-key, mixed>> physical values by column and text, since many files share one */
    private array $converted = [];

    /** @param Schema $stored the columns in the files, where partition columns may be too */
    public function __construct(
        Schema $stored,
        public readonly Schema $partitions,
        private readonly bool $hasUri,
        private readonly bool $hasPlaces = false,
    ) {
        $constants = $hasUri ? $partitions->prepend(new Definition(self::URI_COLUMN, new StringType())) : $partitions;
        $constants = $hasPlaces ? $constants->add(...Places::columns()) : $constants;
        $this->body = $stored->gracefulRemove(...$constants->names());
        $this->all = new Schema(...$this->body->all(), ...$constants->all());
    }

    /**
     * Adds a file's constants to a batch of its body columns.
     *
     * @param Schema $output the batch's columns and the constants to add
     */
    public static function complete(Rows $body, SourceFile $file, Schema $output, Backend $backend): Rows
    {
        if ($body->schema()->count() === $output->count()) {
            return Rows::of($output, $body->columnList(), $body->count());
        }

        $columns = array_map(static fn(Definition $column): Column => $body->schema()->has($column->name())
            ? $body->column($column->name())
            : $backend->column($column->type(), array_fill(
                0,
                count($body),
                $file->constants[$column->name()],
            )), $output->all());

        return Rows::of($output, $columns, $body->count());
    }

    /** @param ?list<string> $names null for all */
    public static function only(Schema $schema, ?array $names): Schema
    {
        return $names === null ? $schema : $schema->gracefulRemove(...array_diff($schema->names(), $names));
    }

    /** @param ?list<string> $wanted a partition value that nobody wants is not converted, so it cannot fail */
    public function file(Entry $entry, ?array $wanted, ?FileVersion $version): SourceFile
    {
        $constants = $this->hasUri ? [self::URI_COLUMN => Path::from($entry->path)->uri()] : [];

        if ($this->hasPlaces) {
            $constants += array_combine(Hidden::PLACE, [Path::from($entry->path)->uri(), null, null]);
        }

        foreach ($this->partitions->all() as $column) {
            $name = $column->name();
            $text = $entry->partitions[$name] ?? null;
            $constants[$name] = null;

            if ($text !== null && ($wanted === null || in_array($name, $wanted, strict: true))) {
                $this->converted[$name][$text] ??= PartitionValue::fromText($column, $text, $entry->path);
                $constants[$name] = $this->converted[$name][$text];
            }
        }

        return new SourceFile($entry->path, $constants, $entry->partitions, $version);
    }
}
