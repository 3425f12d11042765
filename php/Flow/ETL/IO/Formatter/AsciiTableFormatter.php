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
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use Flow\Types\Value\Temporal;

/** Prints rows as a table under their names and types, followed by their count. A cut cell ends in an ellipsis. */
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

    /** @param bool $hasMore whether these are only the first rows */
    public function format(Rows $rows, int|bool $truncate = self::DEFAULT_WIDTH, bool $hasMore = false): string
    {
        $limit = $truncate === true ? self::DEFAULT_WIDTH : (int) $truncate;
        $rule = '+';
        $lines = array_fill(0, max(0, $rows->count()) + 2, '|');
        $notes = [];

        foreach ($rows->columns() as $name => $column) {
            $heading = self::fit((string) $name, $limit);
            $type = Types::bare($column->type());
            $cells = [$heading, self::fit($type->toString(), $limit), ...self::cells($column, $limit)];
            $width = max(0, ...array_map(mb_strlen(...), $cells));
            $rule .= str_repeat('-', $width + 2) . '+';

            foreach ($cells as $line => $cell) {
                $lines[$line] =
                    ($lines[$line] ?? '') . str_repeat(' ', max(0, $width - mb_strlen($cell))) . " {$cell} |";
            }

            if (self::hasForeignText($column)) {
                $notes[] = "Column {$heading} has text that is not UTF-8. Give the reader the file's encoding with withEncoding().";
            }
        }

        $table = $rows->columnList() === []
            ? []
            : [$rule, ...array_slice($lines, 0, 2), $rule, ...array_slice($lines, 2), $rule];
        $count = $rows->count() === 1 ? '1 row' : "{$rows->count()} rows";

        return implode("\n", [...$table, $hasMore ? "{$count} shown, and there are more" : $count, ...$notes, '']);
    }

    private static function hasForeignText(Column $column): bool
    {
        $type = Types::bare($column->type());
        $isText =
            $type instanceof StringType
            || ColumnKind::of($type)->isNested() && preg_match('/\b(binary|uuid)\b/', $type->toString()) !== 1;

        /** @var list<string> $values or null, or arrays of them, which it takes too */
        $values = $isText ? $column->physicals() : [];

        return !mb_check_encoding($values, 'UTF-8');
    }

    /** @return list<string> */
    private static function cells(Column $column, int $limit): array
    {
        $type = $column->type();
        $limit = in_array(ColumnKind::of($type), self::NEVER_CUT, true) ? 0 : $limit;

        return array_map(static fn(mixed $physical): string => $physical === null
            ? 'null'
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

        // The padding would hide these, or they would pass for null.
        if ($visible === '' || $visible === 'null' || trim($visible, ' ') !== $visible) {
            $visible = "\"{$visible}\"";
        }

        return $limit > 0 && mb_strlen($visible) > $limit ? mb_substr($visible, 0, $limit - 1) . '…' : $visible;
    }
}
