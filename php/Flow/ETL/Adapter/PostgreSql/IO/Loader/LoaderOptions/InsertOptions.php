<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO\Loader\LoaderOptions;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** What an insert does with a row whose key is in the table already. By default, it fails. */
final class InsertOptions
{
    /**
     * @param list<string> $conflictColumns with these or a constraint, a conflicting row is updated unless it is skipped
     * @param list<string> $updateColumns none for all but the key's
     */
    public function __construct(
        public readonly bool $skipConflicts = false,
        public readonly array $conflictColumns = [],
        public readonly ?string $conflictConstraint = null,
        public readonly array $updateColumns = [],
    ) {
        if ($updateColumns !== [] && ($skipConflicts || !$this->hasConflictHandling())) {
            throw new InvalidArgumentException(
                'updateColumns needs an upsert: give conflictColumns or conflictConstraint, and no skipConflicts.',
            );
        }

        if ($conflictConstraint !== null && $conflictColumns !== []) {
            throw new InvalidArgumentException('Give either conflictConstraint or conflictColumns, not both.');
        }
    }

    public static function skipConflicts(): self
    {
        return new self(true);
    }

    /**
     * @param list<string> $columns
     * @param list<string> $updateColumns
     */
    public static function upsertOnColumns(array $columns, array $updateColumns = []): self
    {
        return new self(false, $columns, null, $updateColumns);
    }

    /** @param list<string> $updateColumns */
    public static function upsertOnConstraint(string $constraintName, array $updateColumns = []): self
    {
        return new self(false, [], $constraintName, $updateColumns);
    }

    public function hasConflictHandling(): bool
    {
        return $this->conflictConstraint !== null || $this->conflictColumns !== [] || $this->skipConflicts;
    }
}
