<?php

declare(strict_types=1);

namespace Flow\Native;

/** Reads one local Parquet file. */
class ParquetExtractor
{
    /**
     * @param ?array{columns?: list<string>} $options
     */
    public function __construct(string $path, ?array $options = null) {}

    /**
     * @internal One for a Pipeline, which gives it its files.
     *
     * @param string $options JSON
     */
    public static function planned(string $options): ParquetExtractor {}

    /** @return array<array-key, string> the type of each column, by name */
    public function schema(): array {}

    /** The next batch, which is never empty, or null at the end. A failure closes the file. */
    public function read(): ?Rows {}

    public function close(): void {}

    /**
     * @internal
     *
     * @param list<string> $paths
     * @param ?string $limits JSON
     *
     * @return list<string> each footer, or its error, in JSON
     */
    public static function describe(array $paths, int $threads, ?string $limits = null): array {}

    /**
     * @internal
     *
     * @param list<string> $paths
     * @param string $limits JSON
     *
     * @return list<string> as describe(), with how each leaf column is stored
     */
    public static function storage(array $paths, int $threads, string $limits): array {}

    /**
     * @internal
     *
     * @return string the rows and the bounds of a file that the engine wrote, in JSON
     */
    public static function summarize(string $path): string {}

    /**
     * @internal
     *
     * @return string the stored schema and tables of the file's layout, or its error, in JSON
     */
    public static function inspect(string $path, bool $with_pages): string {}
}
