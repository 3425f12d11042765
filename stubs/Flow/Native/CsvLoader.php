<?php

declare(strict_types=1);

namespace Flow\Native;

/** Writes one local CSV file. */
class CsvLoader
{
    /**
     * @param array<array-key, string> $schema the type of each column, by name
     * @param ?array{separator?: string, enclosure?: string, header?: bool, verbatim?: bool, overwrite?: bool} $options
     */
    public function __construct(string $path, array $schema, ?array $options = null) {}

    /**
     * @internal One for a Pipeline, which gives it its files.
     *
     * @param string $options JSON
     */
    public static function planned(string $options): CsvLoader {}

    /** A failure closes the loader, and nothing is written. */
    public function write(Rows $rows): void {}

    /** Gives the file its name. A loader that is never closed leaves nothing behind. */
    public function close(): void {}
}
