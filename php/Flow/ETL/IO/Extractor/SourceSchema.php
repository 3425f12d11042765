<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\IO\Layout\Listing\Entry;
use Flow\ETL\IO\Layout\Partition\PartitionValue;
use Flow\ETL\IO\Stream\FileVersion;
use Flow\ETL\Values\Column\Backend;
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

    /** @var array<array-key, array<array-key, mixed>> physical values by column and text, since many files share one */
    private array $converted = [];

    /** @param Schema $stored the columns in the files, where partition columns may be too */
    public function __construct(
        Schema $stored,
        public readonly Schema $partitions,
        private readonly bool $hasUri,
    ) {
        $constants = $hasUri ? $partitions->prepend(new Definition(self::URI_COLUMN, new StringType())) : $partitions;
        $this->body = $stored->gracefulRemove(...$constants->names());
        $this->all = new Schema(...$this->body->all(), ...$constants->all());
    }

    /**
     * Adds a file's constants to a batch of its body columns.
     *
     * @param Schema $output the batch's columns, then the constants to add
     */
    public static function complete(Rows $body, SourceFile $file, Schema $output, Backend $backend): Rows
    {
        $columns = $body->columnList();

        foreach (array_slice($output->all(), count($columns)) as $constant) {
            $values = array_fill(0, count($body), $file->constants[$constant->name()]);
            $columns[] = $backend->column($constant->type(), $values);
        }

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
