<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Filesystem\Path;

/** @internal Refuses to write one format under a name that promises another. */
final class NameGuard
{
    /** The function that writes each, or null if there is none. */
    private const WRITERS = [
        'csv' => 'to_csv',
        'tsv' => 'to_csv',
        'json' => 'to_json',
        'jsonl' => 'to_json_lines',
        'ndjson' => 'to_json_lines',
        'parquet' => 'to_parquet',
        'floe' => 'to_floe',
        'xlsx' => null,
        'xlsm' => null,
        'xlsb' => null,
        'xls' => null,
        'ods' => null,
        'xml' => null,
        'html' => null,
        'pdf' => null,
        'avro' => null,
        'orc' => null,
        'arrow' => null,
        'feather' => null,
        'sqlite' => null,
        'zip' => null,
        'bz2' => null,
        'xz' => null,
        '7z' => null,
        'tar' => null,
        'tgz' => null,
    ];

    /** @param string ...$own the extensions of the format that is written, the usual one first */
    public static function check(Path $path, string $format, string ...$own): void
    {
        $name = (string) preg_replace('/\.(?:gz|zst)$/Di', '', $path->location());
        $extension = strtolower(pathinfo($name, PATHINFO_EXTENSION));

        if (!array_key_exists($extension, self::WRITERS) || in_array($extension, $own, true)) {
            return;
        }

        $writer = self::WRITERS[$extension];

        throw new InvalidArgumentException(sprintf(
            'Cannot write %s to "%s": programs would take it for a .%s file. End the name with .%s%s',
            $format,
            $path->uri(),
            $extension,
            reset($own),
            $writer === null ? ", as .{$extension} files cannot be written." : ", or use {$writer}().",
        ));
    }
}
