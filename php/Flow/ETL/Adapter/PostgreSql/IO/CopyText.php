<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\IO\Database\SqlText;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Column\RustColumn;
use Flow\ETL\Values\Rows;

/**
 * Rows in the text format of PostgreSQL's COPY: a line each, with tabs between the cells and `\N` for null.
 *
 * @internal
 */
final class CopyText
{
    /** A raw zero byte would cut the text short in the driver. Escaped, it reaches the server, which refuses it. */
    private const ESCAPES = ['\\' => '\\\\', "\t" => '\t', "\n" => '\n', "\r" => '\r', "\0" => '\000'];

    public static function render(Rows $rows): string
    {
        return self::natively($rows) ?? self::inPhp($rows);
    }

    private static function natively(Rows $rows): ?string
    {
        if (!($rows->columnList()[0] ?? null) instanceof RustColumn) {
            return null;
        }

        $types = json_encode(NativeType::types($rows->schema()), JSON_THROW_ON_ERROR, NativeType::JSON_DEPTH);

        return Run::unwrap($rows->columnList(), $rows->count())->copyText($types);
    }

    private static function inPhp(Rows $rows): string
    {
        $lines = array_fill(0, max(0, $rows->count()), '');
        $columns = $rows->columnList();

        foreach ($columns as $index => $column) {
            $end = $index === (count($columns) - 1) ? "\n" : "\t";
            $texts = SqlText::column($column->type(), $column->physicals());
            $isPlain = preg_match('/[\\\\\t\n\r\0]/', implode('', $texts)) === 0;

            foreach ($texts as $row => $text) {
                $lines[$row] .= ($isPlain || $text === null ? $text ?? '\N' : strtr($text, self::ESCAPES)) . $end;
            }
        }

        return implode('', $lines);
    }
}
