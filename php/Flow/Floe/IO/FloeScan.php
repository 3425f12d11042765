<?php

declare(strict_types=1);

namespace Flow\Floe\IO;

use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\Storage\Encoding\BatchCodec;
use Flow\ETL\Values\Arrow\Nodes;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\NumericStringType;
use Flow\Types\Types;

/**
 * The native reader's view of Floe files.
 *
 * @internal
 */
final class FloeScan
{
    /** Well above the frames of ordinary rows. A larger one goes to PHP, which holds its claims against the memory. */
    public const FRAME_BYTES = 16 << 20;

    public static function file(FloeFile $file, Schema $wanted): NativeFile
    {
        [$footer, $version] = [$file->footer, $file->version()];
        $starts = (new BatchCodec($footer->schema, isPrivate: false))->starts;
        $origins = [];

        foreach ($wanted->all() as $column) {
            $stored = $footer->schema->findDefinition($column->name());
            $version = $stored === null || Types::equal($stored->type(), $column->type()) ? $version : null;
            $origins[] = $stored === null
                ? ['constant' => 'null']
                : ['body' => [
                    'start' => $starts[$footer->schema->indexOf($column->name())],
                    'nullable' => $stored->isNullable(),
                ]];
        }

        $ends = [...array_keys($footer->sections), $footer->end];

        return NativeFile::described(
            [
                'path' => base64_encode($file->path),
                'version' => $version,
                'sections' => array_map(
                    /** @return !Shape::FloeSection */
                    static fn(int $index, int $rows): array => [
                        'bytes' => ['start' => $ends[$index], 'end' => $ends[$index + 1]],
                        'rows' => $rows,
                    ],
                    array_keys(array_values($footer->sections)),
                    $footer->sections,
                ),
                'has_checksums' => $file->hasChecksums,
                'size' => $starts[$footer->schema->count()],
            ],
            $origins,
        );
    }

    /** Whether only PHP can tell the values of a type from damaged ones. */
    public static function isCheckedInPhp(Type $type): bool
    {
        return (
            Types::bare($type) instanceof NumericStringType
            || in_array(ColumnKind::of($type), [ColumnKind::Enum, ColumnKind::Zone, ColumnKind::Markup], true)
            || array_filter(Nodes::children($type), self::isCheckedInPhp(...)) !== []
        );
    }
}
