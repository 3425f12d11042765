<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Schema;

/**
 * The columns of one file, in a format that stores their types.
 *
 * @internal
 */
final readonly class StoredSchema
{
    /**
     * @param Schema $schema those of the columns that matter to the read
     * @param list<string> $names of all columns
     * @param list<string> $nullColumns those that are known to hold only nulls
     */
    public function __construct(
        public string $path,
        public Schema $schema,
        public array $names,
        public int $rows,
        private array $nullColumns = [],
    ) {}

    /** The columns with values. At the type of the others, the file's writer could only guess. */
    public function filled(): Schema
    {
        return $this->rows === 0 ? new Schema() : $this->schema->gracefulRemove(...$this->nullColumns);
    }

    /** @return ?string what is wrong, if the file cannot fill a column that is not nullable */
    public function gap(Schema $wanted): ?string
    {
        foreach ($this->rows === 0 ? [] : array_diff($wanted->names(), $this->names) as $missing) {
            if (!$wanted->get($missing)->isNullable()) {
                return "it lacks the column \"{$missing}\", which is not nullable";
            }
        }

        return null;
    }

    public function requireColumnsOf(Schema $declared): void
    {
        $gap = $this->gap($declared);

        if ($gap !== null) {
            throw new SchemaMismatchException("Cannot read \"{$this->path}\": {$gap}. Declare it as nullable.");
        }
    }
}
