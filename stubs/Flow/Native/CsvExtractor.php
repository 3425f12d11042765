<?php

declare(strict_types=1);

namespace Flow\Native;

/** Reads one local CSV file. */
class CsvExtractor
{
    /**
     * @param ?array{
     *     columns?: list<string>, types?: array<array-key, string>, separator?: string, enclosure?: string,
     *     header?: bool, verbatim?: bool
     * } $options
     */
    public function __construct(string $path, ?array $options = null) {}

    /**
     * @internal One for a Pipeline, which gives it its files.
     *
     * @param string $options JSON
     */
    public static function planned(string $options): CsvExtractor {}

    /** @return array<array-key, string> the type of each column, by name */
    public function schema(): array {}

    /** The next batch, which is never empty, or null at the end. A failure closes the file. */
    public function read(): ?Rows {}

    public function close(): void {}

    /**
     * @internal
     *
     * @param string $request JSON
     * @param string $text the next bytes, if the request has no path
     *
     * @return ?array{list<list<string>>, list<list<int>>, int, int, bool, bool} each column's telling cells, how many
     *     each stands for, rows, bytes, whether that is the whole file and whether it had no corrupted record;
     *     null if PHP must take the sample
     */
    public static function sample(string $request, string $text, int $threads): ?array {}
}
