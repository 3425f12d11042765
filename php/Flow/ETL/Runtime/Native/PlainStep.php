<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\IO\Native\Request;
use Flow\Native\Shape;

/**
 * A step that the engine runs without help.
 *
 * @internal
 */
final class PlainStep implements Part
{
    private readonly string $description;

    /** @param !Shape::Step $step */
    public function __construct(array $step)
    {
        $this->description = Plan::step($step);
    }

    public static function slice(int $offset, ?int $limit = null, bool $drain = false): self
    {
        return new self(['slice' => ['offset' => $offset, 'limit' => $limit, 'drain' => $drain]]);
    }

    public function description(): string
    {
        return $this->description;
    }

    public function answer(Request $request): Answer
    {
        throw new InvalidLogicException("A step cannot answer the engine's \"{$request->kind}\" request.");
    }
}
