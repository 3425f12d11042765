<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

/**
 * Regular expressions, in the part of PCRE that Java reads the same way. They match bytes, as PCRE does without `u`.
 *
 * @internal
 */
final class PatternSql implements Family
{
    /** A group is never repeated, since Java recurses for each repetition. */
    private const COMMON = <<<'PATTERN'
        ~^(?<sequence>(?:
            (?: [^][\\^$.|?*+(){}] | \. | (?<escape> \\ (?: [dDwWsSnrt] | [^\w\x80-\xff] ) )
                | \[ \^? -? (?: [a-z]-[a-z] | [A-Z]-[A-Z] | \d-\d | [^][\\^&-] | (?&escape) )++ -? \] )
            (?: (?: [?*+] | \{ \d{1,4} (?: ,\d{0,4} )? \} ) \?? )?
            | \( (?: \?: )? (?&sequence) \) \??
            | [|^$]
        )*+)$~xD
        PATTERN;

    public function names(): array
    {
        return ['regexMatch', 'regexMatchAll'];
    }

    public function of(Operands $call): string
    {
        $pattern = $call->constantText(0);
        $found = [];
        $call->constantInteger(2);

        $isDelimited = preg_match('/^([\/~#!@%])(.*)\1([is]*)$/sD', $pattern, $found) === 1;
        [$body, $flags] = [$found[2] ?? '', $found[3] ?? ''];

        if (
            $call->constantInteger(3) !== 0
            || !$isDelimited
            || preg_match(self::COMMON, $body) !== 1
            || preg_match('/\[[:.=]/', $body) === 1
            || !self::compiles($pattern)
        ) {
            throw $call->refusal('with this pattern or an offset');
        }

        // With d, only a line feed ends a line.
        $java = Sql::constantBytes("(?d{$flags}){$body}", $call->arguments);
        // ASCII with any text between is found whether the rest is taken as bytes or as characters.
        $isPlain = preg_match('/^(?:[\w ]|\.\*)*$/D', $body) === 1;

        return '(' . ($isPlain ? $call->at(1) : Sql::bytes($call->at(1))) . " RLIKE {$java})";
    }

    private static function compiles(string $pattern): bool
    {
        set_error_handler(static fn(): bool => true);

        try {
            return preg_match($pattern, '') !== false;
        } finally {
            restore_error_handler();
        }
    }
}
