<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Closure;
use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Values\Column\ColumnBuilder;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows\Records;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use ReflectionFunction;
use Throwable;

/**
 * Calls a user's closure once for each row, with the row as an array. What the closure throws reaches the caller as it is.
 *
 * @internal
 */
final class RowClosure extends BuiltinFunction
{
    /** @param Closure(mixed, array<array-key, mixed>): mixed $physical that of a result, given the row too */
    private function __construct(
        private readonly Closure $closure,
        private readonly Type $type,
        private readonly Closure $physical,
    ) {}

    /** Its result counts as it does in an `if`. */
    public static function condition(Closure $closure): self
    {
        return new self($closure, new BooleanType(), static fn(mixed $result, array $_row): bool => boolval($result));
    }

    /** @return ?self null if neither the column nor the closure's return type tells the type */
    public static function column(string|Definition $column, Closure $closure): ?self
    {
        $definition = is_string($column) ? self::declared($column, $closure) : $column;

        if ($definition === null) {
            return null;
        }

        $builder = new ColumnBuilder($definition, new PhpBackend());

        return new self($closure, self::typeOf($definition), static fn(
            mixed $result,
            array $_row,
        ): mixed => $builder->physical($result));
    }

    /** Gives the row that the closure returns as a structure, with a field for each column. */
    public static function row(Schema $schema, Closure $closure): self
    {
        [$builders, $fields] = [[], []];

        foreach ($schema->all() as $position => $definition) {
            $builders[$definition->name()] = new ColumnBuilder($definition, new PhpBackend());
            $fields["field {$position}"] = self::typeOf($definition);
        }

        return new self($closure, new StructureType($fields), static function (mixed $result, array $_row) use (
            $builders,
        ): array {
            [$row, $physicals] = [self::returnedRow($result), []];
            $row = array_is_list($row) && count($row) === count($builders)
                ? array_combine(array_keys($builders), $row)
                : $row;

            foreach ($builders as $name => $builder) {
                $physicals[] = $builder->physical($row[$name] ?? null);
            }

            return $physicals;
        });
    }

    /** @param Closure(mixed, array<array-key, mixed>): string $pack gives the bytes that stand for a result and its row */
    public static function packed(Closure $closure, Closure $pack): self
    {
        return new self($closure, new BinaryType(), $pack);
    }

    /** @return array<array-key, mixed> */
    public static function returnedRow(mixed $result): array
    {
        return (
            Records::of($result) ?? throw new EvaluationException(
                'The closure of map() must return an array or an object with public properties, but returned '
                . get_debug_type($result)
                . '. To drop rows, use filter().',
            )
        );
    }

    public function evaluate(Batch $batch): array
    {
        $results = [];

        foreach ($batch->visibleRows()->toArray() as $position => $row) {
            try {
                /** @var mixed $result */
                $result = ($this->closure)($row);
            } catch (Throwable $thrown) {
                $batch->fail($position, $thrown);
                break;
            }

            // At once, so that no later row is given to the closure in vain, and then again under an error handler.
            try {
                $results[] = ($this->physical)($result, $row);
            } catch (ColumnMismatchException|EvaluationException $misfit) {
                $batch->fail(
                    $position,
                    str_replace('", row 0: ', '": ', $misfit->getMessage()),
                    $misfit->getPrevious(),
                );
                break;
            }
        }

        return $results;
    }

    public function canFail(): bool
    {
        return true;
    }

    public function deterministic(): bool
    {
        return false;
    }

    public function returns(): Type
    {
        return $this->type;
    }

    public function children(): array
    {
        return [];
    }

    public function withChildren(array $children): static
    {
        return $this;
    }

    public function toString(): string
    {
        return 'Closure(row)';
    }

    private static function declared(string $name, Closure $closure): ?Definition
    {
        $declared = (new ReflectionFunction($closure))->getReturnType();
        $type = match (ltrim((string) $declared, '?')) {
            'int' => new IntegerType(),
            'float' => new FloatType(),
            'bool' => new BooleanType(),
            'string' => new StringType(),
            default => null,
        };

        return $type === null ? null : new Definition($name, $type, $declared?->allowsNull() ?? true);
    }

    private static function typeOf(Definition $definition): Type
    {
        return $definition->isNullable() ? Types::optional($definition->type()) : $definition->type();
    }
}
