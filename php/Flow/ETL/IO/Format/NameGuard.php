<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Text\Compression;
use Flow\Filesystem\Path;

/** @internal Refuses to write one format under a name that promises another. */
final class NameGuard
{
    /** Extensions that other programs go by, each with the name that a function to write it would have. */
    private const WRITERS = [
        'csv' => 'to_csv',
        'tsv' => 'to_csv',
        'json' => 'to_json',
        'jsonl' => 'to_json_lines',
        'ndjson' => 'to_json_lines',
        'parquet' => 'to_parquet',
        'floe' => 'to_floe',
        'xlsx' => 'to_excel',
        'xml' => 'to_xml',
        'arrow' => 'to_arrow',
        'feather' => 'to_arrow',
        'xlsm' => null,
        'xlsb' => null,
        'xls' => null,
        'ods' => 'to_excel',
        'html' => null,
        'pdf' => null,
        'avro' => null,
        'orc' => null,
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
        $name = $path->location();
        $name = Compression::ofName($name) === null ? $name : pathinfo($name, PATHINFO_FILENAME);
        $extension = strtolower(pathinfo($name, PATHINFO_EXTENSION));

        if (!array_key_exists($extension, self::WRITERS) || in_array($extension, $own, true)) {
            return;
        }

        $writer = self::WRITERS[$extension];
        $exists = $writer !== null && preg_grep("/^flow\\\\.*\\\\{$writer}$/", get_defined_functions()['user']) !== [];

        throw new InvalidArgumentException(sprintf(
            'Cannot write %s to "%s": programs would take it for a .%s file. End the name with .%s%s',
            $format,
            $path->uri(),
            $extension,
            reset($own),
            $exists ? ", or use {$writer}()." : ", as .{$extension} files cannot be written.",
        ));
    }
}
