<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Formatter;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Formatter;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Text\CellText;
use Flow\Types\Type;
use Flow\Types\Value\Temporal;

/** Prints rows as a table, followed by their count. */
final class AsciiTableFormatter implements Formatter
{
    private const DEFAULT_WIDTH = 20;

    public function format(Rows $rows, int|bool $truncate = self::DEFAULT_WIDTH): string
    {
        $limit = $truncate === true ? self::DEFAULT_WIDTH : (int) $truncate;
        $rule = '+';
        $lines = array_fill(0, max(0, $rows->count()) + 1, '|');

        foreach ($rows->columns() as $name => $column) {
            $cells = array_map(static fn(string $cell): string => self::fit($cell, $limit), [
                (string) $name,
                ...self::cells($column),
            ]);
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
    private static function cells(Column $column): array
    {
        $type = $column->type();
        $kind = ColumnKind::of($type);

        return array_map(static fn(mixed $physical): string => match (true) {
            is_float($physical) && is_finite($physical) => sprintf('%.6F', $physical),
            is_int($physical) && $kind === ColumnKind::Time => Temporal::clock($physical),
            default => self::text($type, $physical),
        }, $column->physicals());
    }

    private static function text(Type $type, mixed $physical): string
    {
        try {
            $text = CellText::column($type, [$physical])[0] ?? '';
        } catch (RuntimeException) {
            return '{...}';
        }

        return mb_check_encoding($text, 'UTF-8') ? $text : '{...}';
    }

    /** Control characters are spelled out, since they would break the grid or drive the terminal. */
    private static function fit(string $text, int $limit): string
    {
        $visible = (string) preg_replace_callback(
            '/\xC2[\x80-\x9F]/',
            static fn(array $control): string => sprintf('\u{%X}', ord($control[0][1])),
            addcslashes($text, "\0..\37\177"),
        );

        return $limit > 0 ? mb_substr($visible, 0, $limit) : $visible;
    }
}
