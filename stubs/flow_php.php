<?php

// The classes of the flow_php extension, for IDEs and analysers. This file is never loaded by the library.

declare(strict_types=1);

namespace Flow\Native;

/** @internal */
class Engine
{
    /** The version of the plans and answers that this build understands. */
    public static function planVersion(): int {}
}

/**
 * An Arrow array. It holds physical values and does not know their logical type.
 *
 * @internal
 */
class Column
{
    /**
     * @param string $description a type, in JSON
     * @param list<mixed> $physicals
     *
     * @return ?Column null if a value is not of the type
     */
    public static function fromPhysicals(string $description, array $physicals): ?Column {}

    /** @param non-empty-list<Column> $columns */
    public static function concat(array $columns): Column {}

    /** @return non-negative-int */
    public function count(): int {}

    /** @return non-negative-int */
    public function nullCount(): int {}

    public function at(int $row): mixed {}

    /** @return list<mixed> */
    public function physicals(): array {}

    /**
     * @param object $template a DateTimeImmutable in a zone that always has this offset, in seconds
     *
     * @return ?list<?\DateTimeImmutable>
     */
    public function datetimes(object $template, int $offset): ?array {}

    public function slice(int $offset, int $length): Column {}

    /** @param list<int> $rows */
    public function take(array $rows): Column {}
}

/** @internal */
class Rows
{
    /** @param list<Column> $columns */
    public static function of(array $columns, int $count): Rows {}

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
     * The rows in the text format of PostgreSQL's COPY, or null if PHP must render them.
     *
     * @param string $types JSON
     */
    public function copyText(string $types): ?string {}

    /** @return list<Column> */
    public function columns(): array {}
}

/**
 * One run of a plan.
 *
 * @internal
 */
class Pipeline
{
    /** @param string $plan JSON */
    public static function start(string $plan): Pipeline {}

    /** Works for about 10 ms at most, and returns an event in JSON. A request must be answered before the next poll. */
    public function poll(): string {}

    /** The batch that came with the last event. */
    public function takeRows(): ?Rows {}

    /** The text that came with the last `output` request. */
    public function takeBytes(): string {}

    /** @return array{int, int, int} the source's rows and bytes that native readers took, and the bytes held */
    public function progress(): array {}

    /** @param ?string $value JSON */
    public function answer(
        ?Rows $rows = null,
        ?string $value = null,
        ?int $failure = null,
        ?string $bytes = null,
    ): void {}

    /** Stops the run and waits for its workers. */
    public function close(): void {}
}

/**
 * Compresses or decompresses a stream. Damaged or cut-off input throws an Exception with the reason.
 *
 * @internal
 */
class Codec
{
    /** @param 'gzip'|'zstd' $format */
    public static function start(string $format, bool $compress): Codec {}

    /** Decoding gives at most 4 MiB a call: pass '' until it gives ''. */
    public function update(string $bytes): string {}

    public function finish(): string {}
}

/** @internal */
class Listing
{
    /**
     * @param list<string> $directories
     *
     * @return list<?array{list<string>, list<string>}> the files and directories in each, or null if it is unreadable
     */
    public static function read(array $directories, int $threads): array {}
}

/** @internal */
class CsvExtractor
{
    /**
     * @param string $request JSON
     *
     * @return ?array{list<list<string>>, int, int, bool} cells, rows, bytes and whether that is the whole file; null
     *                                                    if PHP must take the sample
     */
    public static function sample(string $request): ?array {}
}

/** @internal */
class ParquetExtractor
{
    /**
     * @param list<string> $paths
     * @param ?string $limits JSON
     *
     * @return list<string> each footer, or its error, in JSON
     */
    public static function describe(array $paths, int $threads, ?string $limits = null): array {}
}
