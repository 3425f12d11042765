<?php

declare(strict_types=1);

namespace Flow\Types\Type\Native;

use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\BaseType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Types;

final class UnionType extends BaseType
{
    /** @var list<Type> */
    private readonly array $members;

    public function __construct(Type ...$types)
    {
        $members = [];

        foreach ($types as $type) {
            $members = [
                ...$members,
                ...match (true) {
                    $type instanceof self => $type->members,
                    $type instanceof OptionalType => [$type->base(), new NullType()],
                    default => [$type],
                },
            ];
        }

        $this->members = (new Types(...$members))->deduplicate()->all();
        $this->nest($this->members, isLevel: false);
    }

    public function types(): Types
    {
        return new Types(...$this->members);
    }

    public function isValid(mixed $value): bool
    {
        foreach ($this->members as $member) {
            if ($member->isValid($value)) {
                return true;
            }
        }

        return false;
    }

    /** Keeps a valid value; otherwise the first member that can cast it wins. */
    public function cast(mixed $value): mixed
    {
        if ($this->isValid($value)) {
            return $value;
        }

        foreach ($this->members as $member) {
            try {
                return $member->cast($value);
            } catch (CastingException) {
                continue;
            }
        }

        throw new CastingException($value, $this);
    }

    public function toString(): string
    {
        return implode('|', array_map(static fn(Type $type): string => $type->toString(), $this->members));
    }

    public function normalize(): array
    {
        return [
            'type' => 'union',
            'types' => array_map(static fn(Type $type): array => $type->normalize(), $this->members),
        ];
    }
}
