<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Functions\String\Characters;

/**
 * Building and reshaping text. As locally, the characters of what is not valid UTF-8 are its bytes.
 *
 * @internal
 */
final class TextSql implements Family
{
    private const LOWER = "'abcdefghijklmnopqrstuvwxyz'";

    private const UPPER = "'ABCDEFGHIJKLMNOPQRSTUVWXYZ'";

    /** These got their other case after Unicode 14, so PHP says what becomes of them. */
    private const RECENT_LETTERS = [
        [0x19b, 0x19b],
        [0x264, 0x264],
        [0x1c89, 0x1c8a],
        [0xa7cb, 0xa7dc],
        [0x1_0d50, 0x1_0d85],
        [0x1_6ea0, 0x1_6ed3],
    ];

    /** Spark counts in 32 bits. */
    private const FARTHEST = 1 << 29;

    public function names(): array
    {
        return [
            'concat',
            'concat_ws',
            'append',
            'prepend',
            'lower',
            'upper',
            'trim',
            'collapseWhitespace',
            'substring',
            'strPad',
            'binaryLength',
            'codePointLength',
            'isUtf8',
        ];
    }

    public function of(Operands $call): string
    {
        return match ($call->name()) {
            'concat' => $call->functions === [] ? "''" : "concat_ws('', {$call->listed()})",
            'concat_ws' => "concat_ws({$call->listed()})",
            'append' => "concat({$call->listed()})",
            'prepend' => "concat({$call->at(1)}, {$call->at(0)})",
            'lower', 'upper' => Sql::let($call->at(0), static fn(string $x): string => self::recased(
                $call->name(),
                $x,
                $call->arguments,
            )),
            'trim' => self::trim($call),
            'collapseWhitespace' => Sql::text(
                'trim(regexp_replace(' . Sql::bytes($call->at(0)) . ", {$call->arguments->add('[ \t\n\r\f]+')}, ' '))",
            ),
            'substring' => self::substring($call),
            'strPad' => self::pad($call),
            'binaryLength' => "bigint(octet_length({$call->at(0)}))",
            'isUtf8' => "is_valid_utf8({$call->at(0)})",
            default => self::length($call->at(0)),
        };
    }

    public static function length(string $text): string
    {
        return Sql::let(
            $text,
            static fn(string $x): string => "bigint(IF(is_valid_utf8({$x}), length({$x}), octet_length({$x})))",
        );
    }

    private static function recased(string $function, string $text, Arguments $arguments): string
    {
        $recent = implode('', array_map(
            mb_chr(...),
            array_merge(...array_map(static fn(array $ends): array => range(...$ends), self::RECENT_LETTERS)),
        ));
        [$ascii, $ours, $valid] = $function === 'upper'
            ? [self::LOWER . ', ' . self::UPPER, Characters::upper($recent), $text]
            : [
                self::UPPER . ', ' . self::LOWER,
                Characters::lower($recent),
                "replace(regexp_replace({$text}, {$arguments->add('(?<=\p{L})Σ(?!\p{L})')}, 'ς'), 'Σ', 'σ')",
            ];
        [$letters, $any] = [$arguments->add($recent), $arguments->add("[{$recent}]")];
        $each = "IF(contains({$letters}, part), translate(part, {$letters}, {$arguments->add(
            $ours,
        )}), {$function}(part))";

        return (
            "CASE WHEN NOT is_valid_utf8({$text}) THEN "
            . Sql::text('translate(' . Sql::bytes($text) . ", {$ascii})")
            . " WHEN length({$text}) = octet_length({$text}) THEN {$function}({$text})"
            . " WHEN {$text} RLIKE {$any} THEN array_join(transform(split({$valid}, ''), part -> {$each}), '') ELSE {$function}({$valid}) END"
        );
    }

    private static function trim(Operands $call): string
    {
        $characters = (string) $call->option('characters');
        $side = ['left' => 'LEADING', 'right' => 'TRAILING'][(string) $call->option('side')] ?? 'BOTH';

        return str_contains($characters, '..') || !mb_check_encoding($characters, 'ASCII')
            ? throw $call->refusal('with a range or with characters beyond ASCII')
            : Sql::text(
                "trim({$side} "
                . Sql::constantBytes($characters, $call->arguments)
                . ' FROM '
                . Sql::bytes($call->at(0))
                . ')',
            );
    }

    private static function substring(Operands $call): string
    {
        $near = static fn(int $position): int => max(-self::FARTHEST, min(
            $call->constantInteger($position),
            self::FARTHEST,
        ));
        [$start, $length] = [$near(1), count($call->functions) > 2 ? $near(2) : self::FARTHEST];
        [$from, $count] = ["int({$call->arguments->add($start)})", "int({$call->arguments->add($length)})"];
        $cut = static function (string $x) use ($start, $length, $from, $count): string {
            $skipped = $start < 0 ? "greatest(0, length({$x}) + {$from})" : $from;

            return (
                "substring({$x}, {$skipped} + 1, "
                . ($length < 0 ? "length({$x}) + {$count} - {$skipped}" : $count)
                . ')'
            );
        };

        return Sql::let(
            $call->at(0),
            static fn(string $x): string => "IF(is_valid_utf8({$x}), {$cut($x)}, string({$cut("binary({$x})")}))",
        );
    }

    private static function pad(Operands $call): string
    {
        $function = ['left' => 'lpad', 'right' => 'rpad'][(string) $call->option('side')] ?? throw $call->refusal(
            'on both sides',
        );
        $length = $call->arguments->add(max(0, (int) $call->option('length')));
        $padding = Sql::constantBytes((string) $call->option('padding'), $call->arguments);

        return Sql::let($call->at(0), static fn(string $x): string => Sql::text(
            "{$function}(" . Sql::bytes($x) . ", int(greatest({$length}, octet_length({$x}))), {$padding})",
        ));
    }
}
