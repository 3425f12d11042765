<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Exception\CastingException;
use Flow\Types\Exception\InvalidArgumentException;
use Flow\Types\Type;
use Flow\Types\Type\BaseType;
use Flow\Types\Type\Native\ArrayType;
use Flow\Types\Types;

/** Named fields in a fixed order. A field of an optional type may be null or absent. */
final class StructureType extends BaseType
{
    /** @var array<array-key, Type> */
    private readonly array $elements;

    /** @param array<array-key, Type|StructureElement> $elements */
    public function __construct(
        array $elements,
        public readonly bool $allowExtra = false,
    ) {
        $types = [];

        foreach ($elements as $key => $element) {
            $field = $element instanceof StructureElement ? $element : new StructureElement((string) $key, $element);

            if (array_key_exists($field->name, $types)) {
                throw new InvalidArgumentException(sprintf(
                    'A structure cannot have two fields named "%s".',
                    $field->name,
                ));
            }

            $types[$field->name] = $field->optional ? Types::optional($field->type) : $field->type;
        }

        $this->elements = $types;
        $this->nest($types);
    }

    /** @return array<array-key, Type> by name; PHP makes a numeric name an integer key */
    public function elements(): array
    {
        return $this->elements;
    }

    public function isValid(mixed $value): bool
    {
        if (!is_array($value)) {
            return false;
        }

        foreach ($this->elements as $name => $type) {
            if (!$type->isValid($value[$name] ?? null)) {
                return false;
            }
        }

        return $this->allowExtra || array_diff_key($value, $this->elements) === [];
    }

    /**
     * Keeps the declared fields only, in their declared order.
     *
     * @return array<array-key, mixed>
     */
    public function cast(mixed $value): array
    {
        $given = ArrayType::read($value, $this);
        $fields = [];

        foreach ($this->elements as $name => $type) {
            if (($given[$name] ?? null) === null && !$type->isValid(null)) {
                throw new CastingException($value, $this, sprintf('field "%s" is null or missing', $name));
            }

            $fields[$name] = $type->cast($given[$name] ?? null);
        }

        return $fields;
    }

    public function toString(): string
    {
        $fields = [];

        foreach ($this->elements as $name => $type) {
            $fields[] = "{$name}: {$type->toString()}";
        }

        return 'structure{' . implode(', ', $fields) . '}';
    }

    public function normalize(): array
    {
        return [
            'type' => 'structure',
            'elements' => array_map(static fn(Type $type): array => $type->normalize(), $this->elements),
            'allow_extra' => $this->allowExtra,
        ];
    }
}
