<?php

declare(strict_types=1);

use Flow\Tests\Support\Format;

use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;

return [new Format('floe', from_floe(...), to_floe(...), storesTypes: true, marksItsEnd: true)];
