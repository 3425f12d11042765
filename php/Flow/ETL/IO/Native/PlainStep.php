<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

use Flow\ETL\Foundation\Exception\InvalidLogicException;

/**
 * A step that the engine runs without help.
 *
 * @internal
 */
final class PlainStep implements Part
{
    /** @param array<string, mixed> $description */
    public function __construct(
        private readonly array $description,
    ) {}

    public static function slice(int $offset, ?int $limit = null, bool $drain = false): self
    {
        return new self(['slice' => ['offset' => $offset, 'limit' => $limit, 'drain' => $drain]]);
    }

    public function description(): array
    {
        return $this->description;
    }

    public function answer(Request $request): Answer
    {
        throw new InvalidLogicException("A step cannot answer the engine's \"{$request->kind}\" request.");
    }
}
