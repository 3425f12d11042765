<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Markup;

use Dom\Element;
use Dom\HTMLDocument;
use DOMDocument;
use DOMElement;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RequiredPHPVersionException;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\Types\Type;
use Flow\Types\Type\Logical\HTMLElementType;
use Flow\Types\Type\Logical\HTMLType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MarkupType;
use Flow\Types\Type\Logical\XMLElementType;
use Flow\Types\Type\Logical\XMLType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use Flow\Types\Value\Markup;

/**
 * The methods of XML and HTML. A stored element is just its own text, so calls that follow one another become one
 * function. It parses once, and its elements keep their parents and siblings.
 *
 * @internal
 */
final class Elements
{
    public static function call(string $name, ScalarFunction $operand, mixed ...$arguments): RowFunction
    {
        [$steps, $operands] = [[Step::from($name)], [$operand]];
        $last = $operand instanceof RowFunction ? Step::tryFrom($operand->name) : null;

        if ($operand instanceof RowFunction && $last !== null && ($last->isSearch() || $last->looksOutside())) {
            $earlier = array_filter(explode(' ', (string) ($operand->options['after'] ?? '')));
            [$steps, $operands] = [[...array_map(Step::from(...), $earlier), $last, ...$steps], $operand->operands];
        }

        if (str_starts_with($name, 'html')) {
            RequiredPHPVersionException::checkHtml("{$name}()");
        }

        return RowFunction::typed(
            $name,
            [...$operands, ...array_values($arguments)],
            [Parameter::physical, Parameter::text],
            static fn(ScalarFunction $start): Body => self::body($steps, $start),
            count($steps) === 1
                ? []
                : ['after' => implode(' ', array_map(
                    static fn(Step $step): string => $step->value,
                    array_slice($steps, 0, -1),
                ))],
        );
    }

    /** @param non-empty-list<Step> $steps */
    private static function body(array $steps, ScalarFunction $start): Body
    {
        $type = self::startType($steps, $start);
        $element =
            $type instanceof HTMLType || $type instanceof HTMLElementType
                ? new HTMLElementType()
                : new XMLElementType();

        foreach ($steps as $step) {
            if ($step->isSearch() && ($step === Step::XPath) !== $element instanceof XMLElementType) {
                throw TypeErrors::operand("{$step->value}()", $step === Step::XPath ? 'XML' : 'HTML', $start);
            }
        }

        if ($steps[0]->looksOutside() && Types::equal($type, $element)) {
            throw new InvalidArgumentException(
                "{$steps[0]->value}() cannot look outside "
                . Expressions::print($start)
                . ': an element that has been stored is '
                . 'without its document. Call it right after the xpath() or the selector that finds the element.',
            );
        }

        return new Body(
            Types::optional($steps[count($steps) - 1]->returns($element)),
            static fn(mixed $text, string ...$arguments): mixed => self::follow($steps, $type, $text, $arguments),
            canFail: true,
        );
    }

    /** @param non-empty-list<Step> $steps */
    private static function startType(array $steps, ScalarFunction $start): Type
    {
        $type = Types::bare(Expressions::type($start));
        $type = $type instanceof ListType ? Types::bare($type->element()) : $type;
        $isHtml = str_starts_with($steps[0]->value, 'html');

        return match (true) {
            $type instanceof MarkupType => $type,
            $type instanceof NullType, $type instanceof StringType && $steps[0]->isSearch() => $isHtml
                ? new HTMLType()
                : new XMLType(),
            default => throw TypeErrors::operand("{$steps[0]->value}()", 'XML or HTML', $start),
        };
    }

    /**
     * @param list<Step> $steps
     * @param array<array-key, string> $arguments of the steps that take one
     */
    private static function follow(array $steps, Type $type, mixed $text, array $arguments): mixed
    {
        /** @var ?string $text */
        $text = is_array($text) ? $text[0] ?? null : $text;
        /** @var null|DOMDocument|DOMElement|HTMLDocument|Element $found */
        $found = $text === null ? null : $type->cast($text);

        foreach ($steps as $step) {
            $node = is_array($found) ? $found[0] : $found;
            $argument = $step->takesArgument() ? (string) array_shift($arguments) : '';
            $found = is_object($node) ? $step->apply($node, $argument) : null;
        }

        return match (true) {
            is_array($found) => array_map(Markup::text(...), $found),
            is_object($found) => Markup::text($found),
            default => $found,
        };
    }
}
