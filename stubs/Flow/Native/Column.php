<?php

declare(strict_types=1);

namespace Flow\Native;

/** An Arrow array. It holds physical values and does not know their logical type. */
class Column
{
    /**
     * @param string $kind a type, such as 'integer' or 'list<string>'
     * @param list<mixed> $physicals
     */
    public static function of(string $kind, array $physicals): Column {}

    /**
     * @internal
     *
     * @param string $description a type, in JSON
     * @param list<mixed> $physicals
     *
     * @return ?Column null if a value is not of the type
     */
    public static function fromPhysicals(string $description, array $physicals): ?Column {}

    /**
     * @internal
     *
     * @param string $description a type, in JSON
     * @param list<array<array-key, mixed>> $rows
     * @param int $position where the rows probably have the name
     *
     * @return ?Column null if a row lacks the name, or its value is not of the type
     */
    public static function fromField(string $description, array $rows, string $name, int $position): ?Column {}

    /** @param non-empty-list<Column> $columns */
    public static function concat(array $columns): Column {}

    /** @return non-negative-int */
    public function count(): int {}

    /** @return non-negative-int */
    public function nullCount(): int {}

    /** The bytes of the texts in some rows, plus so many for each list, map or structure and for each of their members. */
    public function contentBytes(int $offset, int $length, int $array, int $member): int {}

    public function at(int $row): mixed {}

    /** @return list<mixed> */
    public function physicals(): array {}

    /**
     * @internal
     *
     * @param object $template a DateTimeImmutable in a zone that always has this offset, in seconds
     *
     * @return ?list<?\DateTimeImmutable>
     */
    public function datetimes(object $template, int $offset): ?array {}

    public function slice(int $offset, int $length): Column {}

    /** @param list<int> $rows */
    public function take(array $rows): Column {}
}
