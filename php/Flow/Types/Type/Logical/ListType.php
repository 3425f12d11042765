<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\BaseType;
use Flow\Types\Type\Native\ArrayType;

final class ListType extends BaseType
{
    public function __construct(
        private readonly Type $element,
    ) {
        $this->nest([$element]);
    }

    public function element(): Type
    {
        return $this->element;
    }

    public function isValid(mixed $value): bool
    {
        return (
            is_array($value)
            && array_is_list($value)
            && count(array_filter($value, $this->element->isValid(...))) === count($value)
        );
    }

    /** @return list<mixed> */
    public function cast(mixed $value): array
    {
        $items = ArrayType::read($value, $this);

        // Gaps, as array_filter() leaves them, carry no data. Names do.
        if (!array_is_list($items) && array_filter(array_keys($items), is_string(...)) !== []) {
            throw new CastingException($value, $this, 'its keys would be lost');
        }

        return array_map($this->element->cast(...), array_values($items));
    }

    public function toString(): string
    {
        return "list<{$this->element->toString()}>";
    }

    public function normalize(): array
    {
        return ['type' => 'list', 'element' => $this->element->normalize()];
    }
}
