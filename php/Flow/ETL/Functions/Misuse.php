<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/**
 * Words the error for a wrong argument of a function, or of a method of an expression or a window. PHP's own TypeError
 * cannot be caught inside those, so a parameter that people get wrong has its type in the docblock. The function is
 * found in the backtrace, which spares each the code to say its name.
 *
 * @internal
 */
final class Misuse
{
    private const CONDITION = "ref('total')->greaterThan(100)";

    /** What each needs, and the arguments of an example. The others need one column. */
    private const FORMS = [
        'all any' => ['conditions, one by one', "ref('paid'), " . self::CONDITION],
        'and andNot or orNot not filter' => ['a condition', self::CONDITION],
        'array_expand' => ['an expression', "ref('tags')"],
        'array_get structure_get' => ['an expression and a path', "ref('props'), 'size.width'"],
        'average' => ['a column or an expression, and may take a scale', "'total', 2"],
        'col ref' => ['the name of a column', "'total'"],
        'corr' => ['two columns or expressions', "'price', 'quantity'"],
        'date_time_format' => ['an expression and a format', "ref('day'), 'Y-m'"],
        'exists optional' => ['an expression', "ref('total')->cast('int')"],
        'lag lead' => ['a column or an expression, and may take an offset', "'total', 1"],
        'max_by min_by' => ['two columns or expressions', "'sku', 'price'"],
        'onEach' => ['an expression', "ref('element')->upper()"],
        'orderBy' => ['columns or expressions, one by one', "'day', ref('total')->desc()"],
        'over' => ['a window', "window()->partitionBy('shop')->orderBy('day')"],
        'partitionBy' => ['columns or expressions, one by one', "'shop', 'day'"],
        'quantile' => ['a column or an expression, and a fraction', "'total', 0.95"],
        'row_hash' => ['expressions, one by one', "ref('sku'), ref('price')"],
    ];

    /** For what is done to several columns of a row. */
    private const ACROSS = ['max' => 'greatest()', 'min' => 'least()', 'sum' => 'plus()'];

    public static function of(mixed $given): InvalidArgumentException
    {
        $function = self::called();
        [$needs, $example] = ['one column or expression', "'total'"];

        foreach (self::FORMS as $functions => $form) {
            [$needs, $example] = in_array($function, explode(' ', $functions), true) ? $form : [$needs, $example];
        }

        $type = $given instanceof ScalarFunction ? 'an expression' : get_debug_type($given);

        return new InvalidArgumentException(sprintf(
            '%s() needs %s, as in %1$s(%s), but got %s.%s',
            $function,
            $needs,
            $example,
            substr($type, (int) strrpos("\\{$type}", '\\')),
            match (true) {
                is_array($given) && str_ends_with($needs, 'one by one') => ' Spread an array with "...".',
                is_array($given) && isset(self::ACROSS[$function]) => ' For several columns of a row, use '
                    . self::ACROSS[$function]
                    . '.',
                is_string($given) && str_starts_with($example, 'ref(') => " A column is ref('{$given}').",
                is_bool($given) && str_contains($needs, 'condition') => " PHP's operators do not work on expressions.",
                $given instanceof Closure => ' Give a closure to withColumn() first, and name that column here.',
                default => '',
            },
        ));
    }

    /** For an aggregate whose options were refused. */
    public static function ofOption(): InvalidArgumentException
    {
        return self::of(self::call()['args'][1] ?? null);
    }

    private static function called(): string
    {
        $name = self::call()['function'];

        return substr($name, (int) strrpos("\\{$name}", '\\'));
    }

    /** @return array{function: string, file?: string, args?: list<mixed>} the innermost call that code outside the library has made */
    private static function call(): array
    {
        $library = dirname(__DIR__, 2) . DIRECTORY_SEPARATOR;
        $call = ['function' => 'ref'];

        /** @var array{function: string, file?: string, args?: list<mixed>} $frame */
        foreach (debug_backtrace(0) as $frame) {
            // A frame with no file is a call from one of PHP's functions, which may have been given ours as a callback.
            $isOurs = isset($frame['file']) || str_starts_with($frame['function'], 'Flow\\');
            $isBuiltIn = function_exists($frame['function']) && !str_contains($frame['function'], '\\');
            $call = $isOurs && !$isBuiltIn ? $frame : $call;

            if (!str_starts_with($frame['file'] ?? $library, $library)) {
                break;
            }
        }

        return $call;
    }
}
