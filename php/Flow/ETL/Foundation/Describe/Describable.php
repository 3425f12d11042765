<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Describe;

/** Code that can say how to build it again in another process. It is optional: no run asks for it. */
interface Describable
{
    /** Null if it cannot leave this process. */
    public function describe(): ?Description;

    /** @param array<string, mixed> $data */
    public static function fromDescription(array $data, Rebuild $rebuild): static;
}
