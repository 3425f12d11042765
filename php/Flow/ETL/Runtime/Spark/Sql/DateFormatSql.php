<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

/**
 * The letters of PHP's `date()` that need no zone.
 *
 * @internal
 */
final class DateFormatSql implements Family
{
    /** Spark's pattern for each. Its years are those of an era, and so are not used. */
    private const LETTERS = [
        'm' => 'MM',
        'n' => 'M',
        'M' => 'MMM',
        'F' => 'MMMM',
        'd' => 'dd',
        'j' => 'd',
        'D' => 'EEE',
        'l' => 'EEEE',
        'H' => 'HH',
        'G' => 'H',
        'h' => 'hh',
        'g' => 'h',
        'A' => 'a',
        'i' => 'mm',
        's' => 'ss',
        'v' => 'SSS',
        'u' => 'SSSSSS',
    ];

    public function names(): array
    {
        return ['dateTimeFormat'];
    }

    public function of(Operands $call): string
    {
        $tokens = [];
        preg_match_all('/\\\\.|[^a-zA-Z\\\\]+|./s', (string) $call->option('format'), $tokens);
        /** @var list<string> $pieces */
        $pieces = $tokens[0];
        $clock = (new ZoneSql($call->type(0), $call->arguments))->clock($call->at(0));

        return Sql::let(
            $clock,
            static fn(string $t): string => (
                "CASE WHEN {$t} IS NOT NULL THEN concat("
                . implode(', ', array_map(static fn(string $piece): string => self::piece($piece, $t, $call), $pieces))
                . ') END'
            ),
        );
    }

    private static function piece(string $piece, string $clock, Operands $call): string
    {
        return match (true) {
            $piece === 'Y' => "IF(year({$clock}) < 0, '-', ''), format_string('%04d', abs(year({$clock})))",
            isset(self::LETTERS[$piece]) => "date_format({$clock}, '" . self::LETTERS[$piece] . "')",
            preg_match('/^[a-zA-Z\\\\]$/D', $piece) === 1 => throw $call->refusal('with one of these letters'),
            default => LiteralSql::text($piece[0] === '\\' ? $piece[1] : $piece, $call->arguments),
        };
    }
}
