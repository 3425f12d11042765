<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\String;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Value\Preview;

/**
 * A format of `sprintf()`. Left alone, PHP would round a float for `%s`, and print text that is no number as 0 for `%d`.
 *
 * @internal
 */
final class Template
{
    private const SPECIFIER = '/%(?:(\d+)\$)?(?:[-+ 0]|\'.)*(\*(?:\d+\$)?|\d*)(?:\.(\*(?:\d+\$)?|\d*))?l?(.)/s';

    /** @var array<int, true> by the argument's position */
    private array $asText = [];

    /** @var array<int, true> */
    private array $asNumber = [];

    public function __construct(
        public readonly string $format,
    ) {
        $specifiers = [];
        preg_match_all(self::SPECIFIER, $format, $specifiers, PREG_SET_ORDER);
        $next = 0;

        /** @var list<array{string, string, string, string, string}> $specifiers */
        foreach ($specifiers as [, $number, $width, $precision, $letter]) {
            if ($letter === '%') {
                continue;
            }

            $next += (int) ($width === '*') + (int) ($precision === '*');
            $position = $number === '' ? $next++ : (int) $number - 1;

            if ($letter === 's') {
                $this->asText[$position] = true;
            } else {
                $this->asNumber[$position] = true;
            }
        }
    }

    /** @param list<mixed> $values */
    public function fill(array $values): string
    {
        $arguments = [];

        /** @var mixed $value */
        foreach ($values as $position => $value) {
            $argument = !is_scalar($value) || is_float($value) && isset($this->asText[$position])
                ? (new StringType())->cast($value)
                : $value;
            $arguments[] = isset($this->asNumber[$position]) && is_string($argument) && !is_numeric($argument)
                ? throw new EvaluationException(Preview::of($argument) . ' is not a number. Print it with %s.')
                : $argument;
        }

        return vsprintf($this->format, $arguments);
    }
}
