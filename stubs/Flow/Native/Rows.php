<?php

declare(strict_types=1);

namespace Flow\Native;

/** A batch: columns of equal length, in the order of their schema. */
class Rows
{
    /** @param list<Column> $columns */
    public static function of(array $columns, int $count): Rows {}

    /** @internal The same rows, holding on to no text but their own. */
    public function compact(): Rows {}

    /** @internal */
    public function bytes(): int {}

    /** @return non-negative-int */
    public function count(): int {}

    /**
     * @param array<array-key, null> $template the keys of a row
     * @param list<Column|list<mixed>> $columns
     *
     * @return list<array<array-key, mixed>>
     */
    public static function toArrays(array $template, array $columns, int $count): array {}

    /**
     * @internal The rows in the text format of PostgreSQL's COPY, or null if PHP must render them.
     *
     * @param string $types JSON
     */
    public function copyText(string $types): ?string {}

    /** @return list<Column> */
    public function columns(): array {}
}
