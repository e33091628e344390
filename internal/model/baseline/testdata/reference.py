"""Write reference.json: the logits of each baseline, built from PyTorch Geometric's layers.

Run it in this folder, with the versions that reference.json names. The graphs and the weights come
from formulas that baselines_test.go repeats. Weights are drawn in the order of each model's Params.
"""

import json
from collections.abc import Callable
from importlib import import_module
from importlib.metadata import version

import networkx as nx
import torch
import torch.nn.functional as F
from torch import Tensor, nn

torch.jit.script = lambda definition: definition  # PyTorch Geometric 2.8 calls it, and PyTorch 2.16 has none
gnn = import_module("torch_geometric.nn")
torch.set_default_dtype(torch.float64)
FEATURES, WIDTH, CLASSES, SIZES = 3, 4, 2, (14, 7)


def adjacency(n: int) -> Tensor:
    i, j = torch.meshgrid(torch.arange(n), torch.arange(n), indexing="ij")
    return ((((i * j + i + j) % 7 < 2) | ((i - j).abs() == 1)) & (i != j)).double()


A = torch.block_diag(*map(adjacency, SIZES))
EDGES = A.nonzero().T
OWNER = torch.repeat_interleave(torch.tensor(SIZES))
X = (torch.arange(len(A) * FEATURES) ** 2 % 31 / 16 - 1).reshape(-1, FEATURES)
drawn = 0


def draw(*shape: int) -> Tensor:
    global drawn
    at = torch.arange(drawn, drawn + torch.Size(shape).numel())
    drawn += len(at)
    return (torch.sin(at.double() ** 2 % 1009) / 2).reshape(shape)


def linear(inputs: int, outputs: int) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    layer.weight.data, layer.bias.data = draw(inputs, outputs).T, draw(outputs)
    return layer


def norm(width: int) -> nn.BatchNorm1d:
    layer = nn.BatchNorm1d(width)
    layer.weight.data, layer.bias.data, _ = draw(width), draw(width), draw(2, width)
    return layer


def head(x: Tensor, width: int) -> Tensor:
    hidden = linear(x.shape[1], width)(x).relu()
    return linear(width, CLASSES)(hidden)


def gin(pool: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    h, logits = X, torch.zeros(())
    for depth in range(3):
        epsilon = draw(1).item() if depth else 0
        mlp = nn.Sequential(linear(h.shape[1], WIDTH), norm(WIDTH), nn.ReLU(), linear(WIDTH, WIDTH), norm(WIDTH), nn.ReLU())
        h = mlp(gnn.GINConv(nn.Identity(), eps=epsilon)(h, EDGES) if depth else h)
        logits = logits + linear(WIDTH, CLASSES)(pool(h, OWNER))
    return logits


def graphsage(aggregation: str, relu: bool) -> Tensor:
    h, outputs = X, []
    for _ in range(2):
        d = h.shape[1]
        conv = gnn.SAGEConv(d, WIDTH, aggr=aggregation, project=aggregation == "max")
        if aggregation == "max":
            conv.lin = linear(d, d)
        conv.lin_r.weight.data, conv.lin_l.weight.data, conv.lin_l.bias.data = draw(d, WIDTH).T, draw(d, WIDTH).T, draw(WIDTH)
        h = conv(h, EDGES)
        h = F.normalize(h.relu() if relu else h)
        outputs.append(h)
    return head(gnn.global_max_pool(torch.cat(outputs, 1), OWNER), WIDTH)


def dgcnn() -> Tensor:
    h, outputs, channels = X, [], 2 * WIDTH + 1
    for width in (WIDTH, WIDTH, 1):
        h = gnn.SimpleConv("mean", "self_loop")(h @ draw(h.shape[1], width), EDGES).tanh()
        outputs.append(h)
    x = gnn.SortAggregation(k=13)(torch.cat(outputs, 1), OWNER)[:, None]
    x = F.max_pool1d(F.conv1d(x, draw(channels, 16).T[:, None], draw(16), stride=channels).relu(), 2)
    x = F.conv1d(x, draw(5, 16, 32).permute(2, 1, 0), draw(32)).relu()
    return head(x.mT.flatten(1), 128)


def dense_network(xs: list[Tensor], graphs: list[Tensor], last: int) -> list[Tensor]:
    outputs = []
    for width in (WIDTH, last):
        d = xs[0].shape[1]
        conv = gnn.DenseSAGEConv(d, width, normalize=True)
        conv.lin_root.weight.data, conv.lin_rel.weight.data, conv.lin_root.bias.data = draw(d, width).T, draw(d, width).T, draw(width)
        h = torch.cat([conv(x, a)[0].relu() for x, a in zip(xs, graphs)])
        outputs.append(h if outputs else norm(width)(h))
        xs = list(outputs[-1].split([len(a) for a in graphs]))
    return list(torch.cat(outputs, 1).split([len(a) for a in graphs]))


def diffpool() -> Tensor:
    """The logits, and then the penalty."""
    xs, graphs, readouts, penalty = list(X.split(SIZES)), list(map(adjacency, SIZES)), [], torch.zeros(1)
    for clusters in (5, 2):
        zs, ss = dense_network(xs, graphs, 128), dense_network(xs, graphs, clusters)
        assign, sizes = linear(WIDTH + clusters, clusters), torch.tensor([len(a) for a in graphs])
        pooled = [gnn.dense_diff_pool(z, a, assign(s).relu(), normalize=False) for z, a, s in zip(zs, graphs, ss)]
        xs, graphs = [p[0][0] for p in pooled], [p[1][0] for p in pooled]
        link, entropy = (torch.stack([p[i] for p in pooled]) for i in (2, 3))
        penalty = penalty + link.norm() / (sizes**2).sum() + (entropy * sizes).sum() / sizes.sum()
        readouts.append(torch.stack(xs).amax(1))
    readouts.append(torch.stack(dense_network(xs, graphs, 128)).amax(1))
    return torch.cat([head(torch.cat(readouts, 1), 50).flatten(), penalty])


def ecc_block(h: Tensor, labels: Tensor) -> Tensor:
    edges = (labels + torch.eye(len(h))).nonzero().T
    for _ in range(2):
        d = h.shape[1]
        conv = gnn.NNConv(d, WIDTH, nn.Identity(), aggr="mean", root_weight=False, bias=False)
        conv.nn = nn.Sequential(linear(1, 8), nn.ReLU(), linear(8, d * WIDTH))
        h = norm(WIDTH)(conv(h, edges, labels[edges[0], edges[1], None])).relu()
    return h


def ecc() -> Tensor:
    """Vertex v is pooled into v // 2, and the coarse graph is the Kron reduction to the even vertices."""
    position = torch.cat([torch.arange(n) for n in SIZES])
    kept, laplacian = position % 2 == 0, A.sum(1).diag() - A
    reduced = laplacian[kept][:, ~kept] @ laplacian[~kept][:, ~kept].inverse() @ laplacian[~kept][:, kept] - laplacian[kept][:, kept]
    h = gnn.global_max_pool(ecc_block(X, A), kept.cumsum(0) - 1)
    return head(gnn.global_mean_pool(ecc_block(h, reduced * (reduced > 0.1)), OWNER[kept]), WIDTH)


LABELS = F.one_hot(EDGES.sum(0) % 2).double()


def gcn(h: Tensor, edges: Tensor) -> Tensor:
    """OGB's variant, on the weights that PyTorch Geometric's GCN gives the edges and the loops."""
    h, loop = linear(WIDTH, WIDTH)(h), draw(1, WIDTH)
    ends, weights = gnn.conv.gcn_conv.gcn_norm(EDGES)
    messages = (h[ends[0]] + torch.cat([edges, loop.expand(len(h), -1)])).relu()
    return gnn.SumAggregation()(weights[:, None] * messages, ends[1])


def gine(h: Tensor, edges: Tensor) -> Tensor:
    summed = gnn.GINEConv(nn.Identity(), eps=draw(1).item())(h, EDGES, edges)
    return perceptron()(summed)


def pna(h: Tensor, edges: Tensor) -> Tensor:
    conv = gnn.PNAConv(WIDTH, WIDTH, ["mean", "max", "min", "std"], ["identity", "amplification", "attenuation"], torch.ones(2), edge_dim=WIDTH)
    conv.aggr_module.avg_deg_log.fill_(1.25)
    conv.edge_encoder, conv.lin, message = nn.Identity(), nn.Identity(), conv.pre_nns[0][0]
    message.weight.data, message.bias.data = torch.cat([draw(2 * WIDTH, WIDTH), torch.eye(WIDTH)]).T, torch.zeros(WIDTH)
    conv.post_nns[0] = linear(13 * WIDTH, WIDTH)
    return conv(h, EDGES, edges)


def passing(convolve: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    h = linear(FEATURES, WIDTH)(X)
    for depth in range(2):
        out = convolve(h, linear(2, WIDTH)(LABELS))
        out = norm(WIDTH)(out)
        h = h + out.relu() if convolve is pna else out if depth else out.relu()
    return linear(WIDTH, CLASSES)(gnn.global_mean_pool(h, OWNER))


def perceptron() -> nn.Sequential:
    return nn.Sequential(linear(WIDTH, 2 * WIDTH), norm(2 * WIDTH), nn.ReLU(), linear(2 * WIDTH, WIDTH))


def gsn() -> Tensor:
    counts = torch.zeros(len(A), len(A), 4, dtype=torch.long)
    for cycle in nx.chordless_cycles(nx.from_numpy_array(A.numpy()), length_bound=6):
        for u, v in nx.utils.pairwise(cycle, cyclic=True):
            counts[[u, v], [v, u], len(cycle) - 3] += 1
    h = linear(FEATURES, WIDTH)(X)
    cycles = linear(32, WIDTH)(F.one_hot(counts[EDGES[0], EDGES[1]].clamp(max=7), 8).flatten(1).double())
    virtual = draw(1, WIDTH).expand(len(SIZES), -1)
    for depth in range(2):
        edges, h = linear(2, WIDTH)(LABELS), h + virtual[OWNER]
        out = perceptron()(gnn.GINEConv(nn.Identity())(h, EDGES, edges if depth else edges + cycles))
        out = norm(WIDTH)(out)
        if not depth:
            out, virtual = out.relu(), perceptron()(virtual + gnn.global_add_pool(h, OWNER)).relu()
        h = out
    return linear(WIDTH, CLASSES)(gnn.global_mean_pool(h, OWNER))


def himp() -> Tensor:
    """Cluster k has the vertices 2k to 2k + 2 and the label k mod 4, and the clusters form a path."""
    members = torch.block_diag(*(((torch.arange(n) - torch.arange(0, n - 2, 2)[:, None] - 1).abs() <= 1).double() for n in SIZES))
    owner = OWNER[members.argmax(1)]
    position = torch.cat([torch.arange(int((owner == graph).sum())) for graph in range(2)])
    links = (((position - position[:, None]).abs() == 1) & (owner == owner[:, None])).nonzero().T
    atoms, clusters = linear(FEATURES, WIDTH)(X), linear(4, WIDTH)(F.one_hot(position % 4).double())
    for _ in range(2):
        atoms = gine(atoms, linear(2, WIDTH)(LABELS))
        atoms = norm(WIDTH)(atoms).relu()
        clusters = clusters + linear(WIDTH, WIDTH)(F.normalize(members, p=1) @ atoms).relu()
        clusters = gnn.GINConv(nn.Identity(), eps=draw(1).item())(clusters, links)
        clusters = nn.Sequential(perceptron(), norm(WIDTH))(clusters).relu()
        atoms = atoms + linear(WIDTH, WIDTH)(F.normalize(members.T, p=1) @ clusters).relu()
    readout = linear(WIDTH, WIDTH)(gnn.global_mean_pool(atoms, OWNER)) + linear(WIDTH, WIDTH)(gnn.global_mean_pool(clusters, owner))
    return linear(WIDTH, CLASSES)(readout.relu())


def dgn() -> Tensor:
    """The paper's matrices of the directional derivative and average, in float32 as a batch holds them."""
    phi = torch.cat([torch.linalg.eigh(a.sum(1).diag() - a)[1][:, 1] for a in map(adjacency, SIZES)])
    field = A * (phi - phi[:, None])
    field = (field / (field.abs().sum(1, keepdim=True) + 1e-8)).float().double()
    width = 16  # a narrower head's last hidden layer would be dead
    h = linear(FEATURES, width)(X)
    for _ in range(2):
        plain = [gnn.SimpleConv(name)(h, EDGES) for name in ("mean", "max", "min")]
        directional = [((field - field.sum(1).diag()) @ h).abs(), field.abs() @ h]
        h = h + nn.Sequential(linear(5 * width, width), norm(width))(torch.cat(plain + directional, 1)).relu()
    readout = gnn.global_mean_pool(h, OWNER)
    return nn.Sequential(linear(width, 8), nn.ReLU(), linear(8, 4), nn.ReLU(), linear(4, CLASSES))(readout)


models: dict[str, Callable[[], Tensor]] = {
    "gin sum": lambda: gin(gnn.global_add_pool),
    "gin mean": lambda: gin(gnn.global_mean_pool),
    "graphsage sum": lambda: graphsage("sum", relu=False),
    "graphsage mean": lambda: graphsage("mean", relu=False),
    "graphsage max": lambda: graphsage("max", relu=True),
    "graphsage legacy": lambda: graphsage("sum", relu=True),
    "dgcnn": dgcnn,
    "diffpool": diffpool,
    "ecc": ecc,
    "gcn": lambda: passing(gcn),
    "gine": lambda: passing(gine),
    "pna": lambda: passing(pna),
    "gsn": gsn,
    "himp": himp,
    "dgn": dgn,
}
outputs = {}
for name, model in models.items():
    drawn = 0
    outputs[name] = model().flatten().tolist()
with open("reference.json", "w") as file:
    json.dump({"versions": {name: version(name) for name in ("torch", "torch_geometric")}, "outputs": outputs}, file, indent=1)
    file.write("\n")
