<?php

declare(strict_types=1);

namespace Flow\Types\Type\Native;

use Flow\Types\Type;
use Flow\Types\Type\BaseType;

final class IntersectionType extends BaseType
{
    /** @var list<Type> */
    private readonly array $members;

    public function __construct(Type ...$types)
    {
        $this->members = array_values($types);
    }

    public function isValid(mixed $value): bool
    {
        foreach ($this->members as $member) {
            if (!$member->isValid($value)) {
                return false;
            }
        }

        return true;
    }

    public function toString(): string
    {
        return implode('&', array_map(static fn(Type $type): string => $type->toString(), $this->members));
    }

    public function normalize(): array
    {
        return [
            'type' => 'intersection',
            'types' => array_map(static fn(Type $type): array => $type->normalize(), $this->members),
        ];
    }
}
