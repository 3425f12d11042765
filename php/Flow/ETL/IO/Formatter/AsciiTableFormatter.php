<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Formatter;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Formatter;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Text\CellText;
use Flow\Types\Type;
use Flow\Types\Value\Temporal;

/** Prints rows as a table, followed by their count. Null is an empty cell, and a cut cell ends in an ellipsis. */
final class AsciiTableFormatter implements Formatter
{
    private const DEFAULT_WIDTH = 20;

    /** Cut short, these would read as other values. */
    private const NEVER_CUT = [
        ColumnKind::Integer,
        ColumnKind::Float,
        ColumnKind::Decimal,
        ColumnKind::Date,
        ColumnKind::DateTime,
        ColumnKind::Time,
    ];

    public function format(Rows $rows, int|bool $truncate = self::DEFAULT_WIDTH): string
    {
        $limit = $truncate === true ? self::DEFAULT_WIDTH : (int) $truncate;
        $rule = '+';
        $lines = array_fill(0, max(0, $rows->count()) + 1, '|');

        foreach ($rows->columns() as $name => $column) {
            $cells = [self::fit((string) $name, $limit), ...self::cells($column, $limit)];
            $width = max(0, ...array_map(mb_strlen(...), $cells));
            $rule .= str_repeat('-', $width + 2) . '+';

            foreach ($cells as $line => $cell) {
                $lines[$line] =
                    ($lines[$line] ?? '') . str_repeat(' ', max(0, $width - mb_strlen($cell))) . " {$cell} |";
            }
        }

        $table = $rows->columnList() === []
            ? []
            : [$rule, ...array_slice($lines, 0, 1), $rule, ...array_slice($lines, 1), $rule];

        return implode("\n", [...$table, "{$rows->count()} rows\n"]);
    }

    /** @return list<string> */
    private static function cells(Column $column, int $limit): array
    {
        $type = $column->type();
        $limit = in_array(ColumnKind::of($type), self::NEVER_CUT, true) ? 0 : $limit;

        return array_map(static fn(mixed $physical): string => $physical === null
            ? ''
            : self::fit(self::text($type, $physical), $limit), $column->physicals());
    }

    private static function text(Type $type, mixed $physical): string
    {
        if (is_int($physical) && ColumnKind::of($type) === ColumnKind::Time) {
            return Temporal::clock($physical);
        }

        try {
            return (string) CellText::column($type, [$physical])[0];
        } catch (RuntimeException) {
            return '{...}';
        }
    }

    /** Control characters and stray bytes are spelled out, since they would break the grid or drive the terminal. */
    private static function fit(string $text, int $limit): string
    {
        $visible = (string) preg_replace_callback(
            mb_check_encoding($text, 'UTF-8') ? '/\xC2[\x80-\x9F]/' : '/[\x80-\xFF]/',
            static fn(array $bytes): string => sprintf(strlen($bytes[0]) === 1 ? '\x%X' : '\u{%X}', ord($bytes[0][-1])),
            addcslashes($text, "\0..\37\177"),
        );

        // The padding would hide these.
        if ($visible === '' || trim($visible, ' ') !== $visible) {
            $visible = "\"{$visible}\"";
        }

        return $limit > 0 && mb_strlen($visible) > $limit ? mb_substr($visible, 0, $limit - 1) . '…' : $visible;
    }
}
