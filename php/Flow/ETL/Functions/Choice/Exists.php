<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Choice;

use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Functions\Arrays\Access;
use Flow\ETL\Functions\Comparison\Predicate;
use Flow\ETL\Functions\Comparison\PredicateKind;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Shorthand;
use Flow\ETL\Values\Schema;

/**
 * Whether a column or a path is there, or whether any other expression can be computed. Never null.
 *
 * @internal
 */
final class Exists extends Shorthand
{
    private readonly ScalarFunction $operand;

    public function __construct(mixed $operand)
    {
        $this->operand = Expressions::required($operand);
        $this->nest();
    }

    /**
     * Takes the place of the usual binding, which would refuse a missing column.
     *
     * @internal
     */
    public function resolve(Schema $schema): ScalarFunction
    {
        $operand = $this->operand;

        try {
            if ($operand instanceof RowFunction && $operand->name === 'arrayGet') {
                return Expressions::bind(
                    (new Optional(Access::pathExists($operand->operands[0], $operand->options['path'])))->isTrue(),
                    $schema,
                );
            }

            return (new self(Expressions::bind($operand, $schema)))->settle();
        } catch (SchemaDefinitionNotFoundException) {
            return (new Literal(false))->settle();
        }
    }

    public function settle(): ScalarFunction
    {
        return Expressions::canFail($this->operand)
            ? (new Optional(new Predicate(PredicateKind::isNull, $this->operand)))->isNotNull()
            : (new Literal(true))->settle();
    }

    public function children(): array
    {
        return [$this->operand];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0]);
    }
}
